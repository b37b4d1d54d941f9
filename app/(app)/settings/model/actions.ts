"use server";

import { refresh } from "next/cache";
import { createServerAction } from "@/lib/auth/action";
import { listModels, modelFormSchema, saveModel, serverFormSchema, testModel } from "@/lib/models/connect";

export const listProviderModels = createServerAction("admin", serverFormSchema, listModels);

export const testModelConnection = createServerAction("admin", modelFormSchema, testModel);

export const saveModelSettings = createServerAction("admin", modelFormSchema, (actor, form) => {
  saveModel(actor, form);
  refresh();
});
