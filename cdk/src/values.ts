// Checks options and turns them into a template's values. Plain JavaScript has no compiler, so no type is trusted.
import { type Duration, Token, Tokenization } from "aws-cdk-lib";

/** Returns an option's value as the template needs it, or throws an error that names the option by its path. */
export type Render = (value: unknown, path: string) => unknown;

/** An option's name in the template, and how its value gets there. */
type Member = readonly [name: string, render: Render];

/** The compiler demands a row for each option of the struct. */
export type Members<Struct> = { readonly [Option in keyof Struct]-?: Member };

export function optionError(path: string, problem: string): Error {
  return new Error(`UseSteady: ${path} ${problem}.`);
}

/** Renders the options that are given. Null, like Python's None, counts as not given. */
export function renderMembers<Struct>(
  members: Members<Struct>,
  struct: unknown,
  path: string,
): Record<string, unknown> {
  const table = Object.entries<Member>(members);
  for (const [option] of entriesOf(struct, path)) {
    if (!table.some(([known]) => known === option)) {
      const meant = table.find(([, [member]]) => member.toLowerCase() === option.toLowerCase());
      const advice = meant ? `Use ${meant[0]}` : `Its options are ${Object.keys(members).join(", ")}`;
      throw optionError(path, `has no option "${option}". ${advice}`);
    }
  }
  const rendered: Record<string, unknown> = {};
  for (const [option, [member, render]] of table) {
    const value = (struct as Record<string, unknown>)[option];
    if (value !== undefined && value !== null) {
      rendered[member] = render(value, `${path}.${option}`);
    }
  }
  return rendered;
}

export function entriesOf(value: unknown, path: string): [string, unknown][] {
  // This also rules out lists and Maps, whose entries are not properties.
  if (Object.prototype.toString.call(value) !== "[object Object]" || Tokenization.isResolvable(value)) {
    throw optionError(path, "must be a plain object, in which a token can stand only for a single value");
  }
  return Object.entries(value as object);
}

export function oneOf(choices: Record<string, string>): Render {
  const allowed = Object.values(choices);
  return (value, path) => {
    if (!Token.isUnresolved(value) && !allowed.includes(value as string)) {
      throw optionError(path, `must be one of ${allowed.join(", ")}, not ${JSON.stringify(value)}`);
    }
    return value;
  };
}

export function flag(value: unknown, path: string): unknown {
  if (typeof value !== "boolean" && !Token.isUnresolved(value)) {
    throw optionError(path, `must be true or false, not ${JSON.stringify(value)}`);
  }
  return value;
}

/** The message leaves the value out, since a variable or an argument may be a secret. */
export function text(value: unknown, path: string): unknown {
  if (typeof value !== "string" && !Tokenization.isResolvable(value)) {
    throw optionError(path, `must be a string, not ${value === null ? "null" : typeof value}`);
  }
  return value;
}

export function name(value: unknown, path: string): unknown {
  if (value === "") {
    throw optionError(path, "must not be empty");
  }
  return text(value, path);
}

export function wholeNumber(least: number, most: number, unit = ""): Render {
  return (value, path) => {
    const fits = typeof value === "number" && Number.isInteger(value) && value >= least && value <= most;
    if (!fits && !Token.isUnresolved(value)) {
      const shown = typeof value === "number" ? value : JSON.stringify(value);
      throw optionError(path, `must be a whole number${unit} from ${least} to ${most}, not ${shown}`);
    }
    return value;
  };
}

export function seconds(least: number, most: number): Render {
  const inRange = wholeNumber(least, most, " of seconds");
  return (value, path) => {
    const duration = value as Duration;
    if (typeof duration.toSeconds !== "function") {
      throw optionError(path, "must be a Duration, such as Duration.seconds(60)");
    }
    if (duration.isUnresolved() && duration.unitLabel() !== "seconds") {
      throw optionError(
        path,
        "holds a token, which cannot be converted to seconds. Give it as Duration.seconds(token)",
      );
    }
    return inRange(duration.toSeconds({ integral: false }), path);
  };
}
