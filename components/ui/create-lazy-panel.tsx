import { type ComponentType, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { networkError } from "@/lib/platform/http/browser";
import { showErrorToast } from "./toast";

/** Loads a panel's code on mount. `React.lazy` would crash the page if the server were down, and never retry. */
export function createLazyPanel<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props & { onUnreachable: () => void }> {
  return function Opened(props): ReactNode {
    const [loaded, setLoaded] = useState<{ default: ComponentType<Props> }>();
    const handleLoadError = useEffectEvent(() => {
      showErrorToast(networkError);
      props.onUnreachable();
    });
    useEffect(() => void load().then(setLoaded, () => handleLoadError()), [load]);
    return loaded && <loaded.default {...props} />;
  };
}
