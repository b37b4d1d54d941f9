"use client";

import { type ReactNode, useState } from "react";
import { CheckboxList, type CheckboxOption } from "@/components/access/checkbox-list";
import { SecretDialog } from "@/components/access/secret-dialog";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field, Input, Select } from "@/components/ui/input";
import type { User } from "@/lib/auth/users";
import { changeRole, inviteUser, issueResetLink } from "./actions";

const administratorRights = "Administrators manage people, settings and the server's databases, and can write.";

const roleOptions = (
  <>
    <option value="member">Member</option>
    <option value="admin">Administrator</option>
  </>
);

export function InviteButton({ sources }: { sources: CheckboxOption[] }): ReactNode {
  return (
    <SecretDialog
      primary
      triggerLabel="Invite"
      title="Invite someone"
      description="This replaces any earlier invitation of the address, with its role and databases."
      secretLabel="Link"
      instructions="Send them this link yourself. It works once, within 7 days."
      create={({ getText: text, getCheckedValues: ticked }) =>
        inviteUser({ email: text("email"), role: text("role") as User["role"], sources: ticked("sources") })
      }
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" />
      </Field>
      <Field label="Role" hint={administratorRights}>
        <Select name="role">{roleOptions}</Select>
      </Field>
      <CheckboxList legend="May also use" name="sources" choices={sources} />
    </SecretDialog>
  );
}

const roleChanges = {
  admin: { verb: "Promote", consequence: `They become an administrator. ${administratorRights}` },
  member: {
    verb: "Demote",
    consequence: "They become a member. Invitations and reset links that they issued stop working.",
  },
};

/** An arrow key on a closed select fires `change`, so the role changes only after a confirmation. */
export function RoleSelect({ user }: { user: User }): ReactNode {
  const [requestedRole, setRequestedRole] = useState<User["role"]>();
  return (
    <>
      <Select
        size="sm"
        aria-label={`Role of ${user.name}`}
        value={user.role}
        onChange={(event) => setRequestedRole(event.target.value as User["role"])}
      >
        {roleOptions}
      </Select>
      {requestedRole && (
        <ConfirmDialog
          open
          onOpenChange={() => setRequestedRole(undefined)}
          {...roleChanges[requestedRole]}
          subject={user.name}
          run={() => changeRole({ id: user.id, role: requestedRole })}
        />
      )}
    </>
  );
}

export function ResetPasswordButton({ user }: { user: User }): ReactNode {
  return (
    <SecretDialog
      triggerLabel="Reset password"
      title={`Reset the password of ${user.name}`}
      description="The old password works until the link is used."
      secretLabel="Link"
      instructions="Send them this link yourself. It works once, within a day."
      create={() => issueResetLink(user.id)}
    />
  );
}
