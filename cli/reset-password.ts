import { AskliteError } from "@/core/contract/errors";
import { createResetLink } from "@/lib/auth/accounts/links";
import { localActor } from "@/lib/auth/actor";
import { findUser, findUserByEmail } from "@/lib/auth/users";
import { getServedUrl } from "./served-url";

export function resetPassword(email: string | undefined): void {
  const user = email ? findUserByEmail(email) : findUser(localActor.id);
  if (!user && email) throw new AskliteError("not_found", `No account has the address ${email}.`);
  if (!user) {
    const hint = "Check ASKLITE_DATA_DIR, or open the set-up link that the server prints as it starts.";
    throw new AskliteError("not_found", "There is no administrator yet.", hint);
  }
  console.log(getServedUrl() + createResetLink(localActor, user.id));
}
