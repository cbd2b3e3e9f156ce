# This needs the secret HF_TOKEN, and the variables HUB_REPOSITORY and WIKIMEDIA_CONTACT.
name: Release the dataset

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      dry_run:
        description: Build and check the dataset, and upload nothing
        type: boolean
        default: true

permissions:
  contents: read

concurrency: release

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Check that the tag is the program's version, which the Hub's tag will be
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import imagenet_wiki; print(imagenet_wiki.__version__)')"
      - name: Build, check and publish
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          REPOSITORY: ${{ vars.HUB_REPOSITORY }}
          CONTACT: ${{ vars.WIKIMEDIA_CONTACT }}
          DRY_RUN: ${{ inputs.dry_run && '--dry-run' || '' }}
        run: >-
          scripts/release "${REPOSITORY:?Set the variable HUB_REPOSITORY}"
          --contact "${CONTACT:?Set the variable WIKIMEDIA_CONTACT}" ${DRY_RUN:+"$DRY_RUN"}
