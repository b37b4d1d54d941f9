import type { ReactNode } from "react";

export function ItemList({ children }: { children: ReactNode }): ReactNode {
  return <ul className="card divide-y">{children}</ul>;
}

/** One list item. `children` are its action buttons. */
export function ListItem({
  title,
  detail,
  children,
}: {
  title: ReactNode;
  detail: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="wrap-anywhere min-w-48 flex-1 space-y-0.5">
        <div className="flex flex-wrap items-center gap-2 font-medium">{title}</div>
        <p className="text-muted text-xs">{detail}</p>
      </div>
      <div className="flex items-center gap-2">{children}</div>
    </li>
  );
}
