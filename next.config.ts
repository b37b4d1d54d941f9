import type { NextConfig } from "next";

process.env.NEXT_TELEMETRY_DISABLED = "1";

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm test` runs tsc; repeating it would slow every first start.
  typescript: { ignoreBuildErrors: true },
  // Next compiles this file to CommonJS, which has no `import.meta`.
  turbopack: { root: __dirname },
  experimental: {
    agentUpgrade: false,
    // Loading every route before the first would delay the first page.
    preloadEntriesOnStart: false,
    // An upload names up to 5,000 files in one action, which long paths take over the default of 1 MB.
    serverActions: { bodySizeLimit: "4mb" },
    // A few large scripts compress better than many small ones.
    turbopackChunking: { minChunkSize: 130_000, maxMergeChunkSize: 400_000, firstPageLoadPriority: 1 },
    turbopackSourceMaps: process.env.NODE_ENV === "development",
  },
};

export default config;
