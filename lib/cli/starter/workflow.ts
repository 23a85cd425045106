const SET_UP = `      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci`;

export const WORKFLOW = `# Set the variables and secrets below in the repository's settings. The runner has to reach Rancher.
name: Deploy

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
${SET_UP}
      - run: npm run typecheck
      - run: npm test

  terraform:
    needs: test
    # A pull request from a fork gets no secrets.
    if: \${{ !github.event.pull_request.head.repo.fork }}
    runs-on: ubuntu-latest
    concurrency: terraform-\${{ github.ref }}
    steps:
${SET_UP}
      - name: Diff a pull request, or deploy a merge
        run: |
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            npx cdktf diff prod
          else
            npx cdktf deploy prod --auto-approve
          fi
        env:
          RANCHER_URL: \${{ vars.RANCHER_URL }}
          RANCHER_TOKEN_KEY: \${{ secrets.RANCHER_TOKEN_KEY }}
          TF_VAR_vcenter_password: \${{ secrets.VCENTER_PASSWORD }}
          STATE_BUCKET: \${{ vars.STATE_BUCKET }}
          AWS_REGION: \${{ vars.AWS_REGION }}
          AWS_ACCESS_KEY_ID: \${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: \${{ secrets.AWS_SECRET_ACCESS_KEY }}
`;
