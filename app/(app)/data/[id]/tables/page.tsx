import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { describeRowCount } from "@/components/explorer/row-count";
import { TableBrowser } from "@/components/explorer/table-browser";
import { TablePicker } from "@/components/explorer/table-picker";
import { getButtonClassName } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/page";
import { authorizePage } from "@/lib/auth/page";
import { findDatabaseInPath, readTables } from "@/lib/sources/explorer/databases";
import { buildDefinitionsUrl } from "@/lib/sources/explorer/urls";
import { buildNewChatUrl } from "@/lib/threads/source-option";

export const metadata: Metadata = { title: "Tables" };

interface TablesPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ table?: string }>;
}

export default async function TablesPage({ params, searchParams }: TablesPageProps): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const source = (await findDatabaseInPath(actor, (await params).id)) ?? notFound();
  const { data: tables = [], error } = await readTables(actor, source);
  const { table: requestedTable } = await searchParams;
  const table =
    requestedTable === undefined || error
      ? tables[0]
      : (tables.find(({ name }) => name === requestedTable) ?? notFound());
  const failure = error ?? (table?.error && { message: `${table.name} cannot be read.`, hint: table.error });
  const choices = tables.map((profile) => ({ name: profile.name, size: describeRowCount(profile) }));

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 p-4 sm:px-6">
      <header className="flex flex-wrap items-center gap-2">
        <h1 className="wrap-anywhere mr-2 font-semibold text-xl tracking-tight">{source.name}</h1>
        {table && <TablePicker database={source.id} tables={choices} selectedName={table.name} />}
        <Link
          href={buildDefinitionsUrl(source.id)}
          prefetch={false}
          className={`${getButtonClassName({ variant: "ghost" })} max-sm:-ml-3.5 sm:ml-auto`}
        >
          Definitions
        </Link>
        <Link href={buildNewChatUrl(source.id)} prefetch={false} className={getButtonClassName()}>
          Ask a question
        </Link>
      </header>
      {failure && <ErrorNotice error={failure} />}
      {!failure && table && (
        <TableBrowser key={table.name} database={source.id} table={table} dialect={source.dialect} />
      )}
      {!failure && !table && <EmptyState title="This database has no tables." />}
    </div>
  );
}
