name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        node: [22]
        vscode: [stable]
        include:
          - os: ubuntu-latest
            node: 20
            vscode: 1.99.3
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      CWTOOLS_TEST_VSCODE: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:release
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm run test:editor
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: editor-${{ matrix.os }}-${{ matrix.vscode }}
          path: build/editor
