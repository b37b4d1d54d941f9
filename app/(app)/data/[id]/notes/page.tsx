import { redirect } from "next/navigation";
import { authorizePage } from "@/lib/auth/page";

/** The released URL of the notes, which are on the Definitions page. `id` is still percent-encoded. */
export default async function NotesPage({ params }: { params: Promise<{ id: string }> }): Promise<never> {
  await authorizePage("user");
  redirect(`/data/${(await params).id}/definitions#notes`);
}
