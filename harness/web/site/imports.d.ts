// What the bundler gives for files that are not code.

declare module "*.hlsl" {
  const text: string;
  export default text;
}

declare module "*.toml" {
  const text: string;
  export default text;
}

/** The dashboard's address from the site, or nothing. */
declare const DASHBOARD: string;
