# A tag such as v0.2.0 makes a release with an archive for each system, and publishes the site on GitHub Pages.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.100'

defaults:
  run:
    shell: bash

jobs:
  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: ./dev web --build && .ci/pack site
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: target/web
      - uses: actions/upload-artifact@v4
        with:
          name: archive-site
          path: target/dist/*
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  program:
    needs: site
    strategy:
      matrix:
        include:
          # A program runs with the C library that it was built with, or a newer one.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: site
          path: target/web
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: .ci/pack ${{ matrix.target }}
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: target/dist/*

  release:
    needs: program
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes sparkloom-*
        env:
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: program
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
