name: Release

on:
  push:
    tags: ['v[0-9]*']

permissions: {}

jobs:
  test:
    uses: ./.github/workflows/test.yml
    permissions:
      contents: read

  # Maven runs other people's code, so this job cannot write. It uses no cache, which another workflow could have filled.
  files:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: .ci/release files "$GITHUB_REF_NAME"
      - name: Run the demo with the jar for Linux, outside the checkout
        working-directory: ${{ runner.temp }}
        run: java -jar "$GITHUB_WORKSPACE/target/release/reviewloop-linux.jar" demo
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/release
          compression-level: 0
          if-no-files-found: error

  image:
    needs: [test, files]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - run: .ci/release image "$GITHUB_REF_NAME" "ghcr.io/$GITHUB_REPOSITORY"

  publish:
    needs: [files, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: target/release
      - run: .ci/release publish "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
