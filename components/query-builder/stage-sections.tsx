import type { ReactNode } from "react";
import { Input, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { SortKey } from "@/core/semantic/semantic-query";
import { AddButton, BuilderRow, BuilderSection, ReadOnlyText, type SectionProps } from "./builder-controls";
import { describeStage } from "./describe-query";
import { listColumnNames, pruneStages, splitStages, updateStages } from "./edit-query";

/** The stages that are only shown, and the final sort and limit. */
export function StageSections({ query, onChange }: SectionProps): ReactNode {
  const { retainedStages, sortKeys, limit } = splitStages(query.stages);
  const names = listColumnNames(query);
  const unsortedName = names.findLast((name) => !sortKeys.some((key) => key.name === name));
  const setSortKeys = (keys: SortKey[]): void => onChange(updateStages(query, { sortKeys: keys }));
  const setLimit = (text: string): void =>
    onChange(
      updateStages(query, { limit: text === "" ? undefined : { ...limit, type: "limit", count: Number(text) } }),
    );
  return (
    <>
      {retainedStages.length > 0 && (
        <BuilderSection title="Then">
          {retainedStages.map((stage, index) => (
            <BuilderRow
              key={JSON.stringify(stage)}
              noun="step"
              onRemove={() => onChange(pruneStages({ ...query, stages: query.stages.toSpliced(index, 1) }))}
            >
              <ReadOnlyText>{describeStage(stage)}</ReadOnlyText>
            </BuilderRow>
          ))}
        </BuilderSection>
      )}
      <BuilderSection title="Sort">
        {sortKeys.map((key, index) => (
          <BuilderRow key={index} noun="sort" onRemove={() => setSortKeys(sortKeys.toSpliced(index, 1))}>
            <Select
              size="sm"
              aria-label="Sort column"
              className="max-w-52"
              value={key.name}
              onChange={({ target }) => setSortKeys(sortKeys.with(index, { ...key, name: target.value }))}
            >
              <OptionList options={names} />
            </Select>
            <Select
              size="sm"
              aria-label="Sort direction"
              value={key.descending ? "descending" : "ascending"}
              onChange={({ target }) =>
                setSortKeys(sortKeys.with(index, { ...key, descending: target.value === "descending" }))
              }
            >
              <OptionList options={["ascending", "descending"]} />
            </Select>
          </BuilderRow>
        ))}
        {unsortedName && (
          <AddButton noun="sort" onClick={() => setSortKeys([...sortKeys, { name: unsortedName, descending: true }])} />
        )}
      </BuilderSection>
      <BuilderSection title="Limit">
        <Input
          type="number"
          size="sm"
          aria-label="Row limit"
          placeholder="All rows"
          min={1}
          className="ml-0.5 w-24!"
          value={limit?.count ?? ""}
          onChange={({ target }) => setLimit(target.value)}
        />
        {limit?.offset ? <ReadOnlyText>{`after skipping ${limit.offset}`}</ReadOnlyText> : null}
      </BuilderSection>
    </>
  );
}
