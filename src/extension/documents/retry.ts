const FIRST_DELAY_MS = 25;
/** About a minute and a half in all. */
const ATTEMPTS = 12;

/**
 * Runs `step` now and, while it throws, again after ever longer pauses: on Windows a scanner or a sync client can hold
 * a file for a while. The function that it returns ends the attempts.
 */
export function retry(step: () => void, giveUp: (error: Error) => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const attempt = (failures: number): void => {
    try {
      step();
    } catch (error) {
      if (failures === ATTEMPTS) giveUp(error as Error);
      else timer = setTimeout(attempt, FIRST_DELAY_MS * 2 ** failures, failures + 1);
    }
  };
  attempt(0);
  return () => clearTimeout(timer);
}
