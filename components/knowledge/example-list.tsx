"use client";

import { BadgeCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { putExample } from "@/app/(app)/data/[id]/definitions/actions";
import { SqlText } from "@/components/result/sql-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import type { CheckedExample } from "@/lib/knowledge/records";
import { ExampleDialog } from "./example-dialog";
import { RecordButtons } from "./record-buttons";

function ExampleTitle({ question, problem, follows, repeatable }: CheckedExample): ReactNode {
  return (
    <>
      {question}
      {problem && <Badge tone="danger">No longer compiles</Badge>}
      {!problem && !repeatable && <Badge>{follows ? "Follow-up" : "Relative date"}: context only</Badge>}
    </>
  );
}

function ExampleDetail({ sql, problem, follows }: CheckedExample): ReactNode {
  return (
    <>
      {follows && <span className="block">After “{follows}”</span>}
      <SqlText sql={sql} />
      {problem && <span className="block text-danger">{problem}</span>}
    </>
  );
}

export function ExampleList({ database, examples }: { database: string; examples: CheckedExample[] }): ReactNode {
  const [edited, setEdited] = useState<Partial<CheckedExample>>();
  const close = (): void => setEdited(undefined);
  return (
    <Section
      title="Verified examples"
      description="Similar questions get them as context. The same question runs its SQL again, with no model call."
      actions={<Button onClick={() => setEdited({})}>Add example</Button>}
    >
      {examples.length === 0 ? (
        <EmptyState
          icon={<BadgeCheck />}
          title="No examples yet"
          description="Choose “Mark as correct” under an answer."
        />
      ) : (
        <ItemList>
          {examples.map((example) => (
            <ListItem key={example.id} title={<ExampleTitle {...example} />} detail={<ExampleDetail {...example} />}>
              {example.editable && (
                <RecordButtons
                  database={database}
                  noun="example"
                  id={example.id}
                  text={example.question}
                  onEdit={() => setEdited(example)}
                />
              )}
            </ListItem>
          ))}
        </ItemList>
      )}
      {edited && (
        <ExampleDialog
          title={edited.id ? "Edit example" : "New example"}
          example={edited}
          save={(example) => putExample({ ...example, database, id: edited.id, follows: edited.follows })}
          onSaved={close}
          onClose={close}
        />
      )}
    </Section>
  );
}
