/** The folders in a brain that `obsidian setup` writes to. The launcher grants these and no others. */
export const OBSIDIAN_FOLDERS = { settings: ".obsidian", dashboards: "dashboards", templates: "templates" } as const;
