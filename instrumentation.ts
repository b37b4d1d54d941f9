/** Next calls this as its server starts. The asklite command has done the same by then. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME !== "nodejs" || process.env.ASKLITE_APP_ROOT) return;
  (await import("@/lib/platform/http/request-filter")).installRequestFilter();
  (await import("@/lib/auth/accounts/setup-link")).printSetupLink();
}
