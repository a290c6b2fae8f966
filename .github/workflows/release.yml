name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: The tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - run: node scripts/build.mjs --single-file && npm run package
      - name: Attach the VSIX and the command line
        run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*.vsix build/cwtools-bridge.cjs dist/THIRD-PARTY-NOTICES.txt
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to Open VSX
        run: npx --yes ovsx@1.1.1 publish ./*.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
      - uses: azure/login@v2
        with:
          client-id: ${{ secrets.AZURE_CLIENT_ID }}
          tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - name: Publish to the Marketplace
        run: npx vsce publish --azure-credential --packagePath ./*.vsix
