# Shows the diff of a pull request and deploys a merge, for a project as "cdktf-rancher2 init" writes it.
# Its main.ts keeps the state in the S3 bucket that STATE_BUCKET names.
# Set the variables and secrets below in the repository's settings. The runner has to reach Rancher.
name: Deploy

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Jobs that share a runner's plugin cache would run the provider out of each other's checkouts.
  CDKTF_DISABLE_PLUGIN_CACHE_ENV: 'true'

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci
      - run: npm run typecheck
      - run: npm test

  terraform:
    needs: test
    # A pull request from a fork gets no secrets.
    if: ${{ !github.event.pull_request.head.repo.fork }}
    runs-on: ubuntu-latest
    concurrency: terraform-${{ github.ref }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci
      - name: Diff a pull request, or deploy a merge
        run: |
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            npx cdktf diff prod
          else
            npx cdktf deploy prod --auto-approve
          fi
        env:
          RANCHER_URL: ${{ vars.RANCHER_URL }}
          RANCHER_TOKEN_KEY: ${{ secrets.RANCHER_TOKEN_KEY }}
          TF_VAR_vcenter_password: ${{ secrets.VCENTER_PASSWORD }}
          STATE_BUCKET: ${{ vars.STATE_BUCKET }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
