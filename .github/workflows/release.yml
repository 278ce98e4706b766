name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: .ci/wheel
      - name: Try the wheel, and take the plain binary from it
        run: |
          python3 -m venv "$RUNNER_TEMP/env"
          "$RUNNER_TEMP/env/bin/pip" install --no-index target/wheels/*.whl
          grader=$RUNNER_TEMP/env/bin/grader
          test "$("$grader" --version)" = "grader ${GITHUB_REF_NAME#v}"
          "$grader" verify
          mkdir dist
          cp target/wheels/*.whl dist
          tar -czf "dist/grader-$GITHUB_REF_NAME-$(uname -m)-linux.tar.gz" LICENSE -C "$RUNNER_TEMP/env/bin" grader
          cd dist && sha256sum -- *.whl *.tar.gz > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with: { name: dist, path: dist }

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: dist, path: dist }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
