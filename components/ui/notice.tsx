import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const tones = {
  info: { Icon: Info, look: "bg-sunken [&>svg]:text-muted" },
  success: { Icon: CircleCheck, look: "bg-success-soft [&>svg]:text-success" },
  warning: { Icon: TriangleAlert, look: "bg-warning-soft [&>svg]:text-warning" },
  danger: { Icon: CircleAlert, look: "bg-danger-soft [&>svg]:text-danger" },
};

interface NoticeProps {
  tone?: keyof typeof tones;
  /** A button at the end, such as Retry. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = "info", action, className, children }: NoticeProps): ReactNode {
  const { Icon, look: toneClassName } = tones[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex items-start gap-2.5 rounded-lg px-3 py-2.5 text-sm", toneClassName, className)}
    >
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {action && <div className="-my-1 self-center">{action}</div>}
    </div>
  );
}

interface ErrorNoticeProps extends Pick<NoticeProps, "action" | "className"> {
  error: { message: string; hint?: string };
}

export function ErrorNotice({ error, ...props }: ErrorNoticeProps): ReactNode {
  return (
    <Notice tone="danger" {...props}>
      <p className="font-medium">{error.message}</p>
      {error.hint && <p className="mt-0.5 text-muted">{error.hint}</p>}
    </Notice>
  );
}
