import { writeFileSync } from 'node:fs';
import * as mochaModule from 'mocha';
import { run, screenshot } from './window';

/** Runs inside the editor. The runner prints the report, because the extension host's console does not reach it. */
export async function runSpecs(specs: (() => void)[]) {
  const Mocha = mochaModule.default?.default ?? mochaModule.default;
  const mocha = new Mocha({ timeout: 4 * run.patienceMs, reporter: class {}, ...(run.grep && { grep: run.grep }) });
  mocha.suite.emit('pre-require', globalThis, 'suite', mocha);
  specs.forEach((load) => load());
  mocha.suite.eachTest(screenshotOnFailure);

  const report = { passed: 0, failed: 0, skipped: 0, lines: [] };
  const record = (count: string, line: string) => {
    report[count]++;
    report.lines.push(`  ${line}`);
  };
  await new Promise((done) =>
    mocha
      .run(done)
      .on('pass', (test) => record('passed', `✓ ${test.fullTitle()} (${test.duration} ms)`))
      .on('pending', (test) => record('skipped', `- ${test.fullTitle()} (skipped)`))
      .on('fail', (test, error) =>
        record('failed', `✗ ${test.fullTitle()}\n${error.stack.split('\n').slice(0, 40).join('\n')}`),
      ),
  );
  writeFileSync(run.report, JSON.stringify(report));
}

/** Before the spec's own hooks tidy the window. */
function screenshotOnFailure(test) {
  const body = test.fn;
  if (!body) return;
  test.fn = async function () {
    try {
      await body.call(this);
    } catch (error) {
      if (!test.pending) await screenshot(`failed-${test.title.replace(/\W+/g, '-').slice(0, 60)}`);
      throw error;
    }
  };
}
