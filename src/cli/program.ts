import { type Command, CommanderError } from 'commander';

const COULD_NOT_RUN = 2;

/** Runs a command line that was built with `exitOverride`, and turns any failure into a message and an exit code. */
export function runProgram(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
      return;
    }
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = COULD_NOT_RUN;
  });
}
