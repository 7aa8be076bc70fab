summary: Asks the launcher to try each profile.
brain: optional
services: [sandbox]
