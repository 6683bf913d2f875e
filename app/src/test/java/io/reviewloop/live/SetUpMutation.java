package io.reviewloop.live;

/** The mutations that prepare a test on GitHub. The sandbox lacks most, so they are checked against the published schema. */
public enum SetUpMutation {
    /** A draft starts fewer automatic reviews, and notifies no code owner. */
    OPEN_PULL_REQUEST("""
            mutation($repository: ID!, $branch: String!, $base: String!) {
              createPullRequest(input: {repositoryId: $repository, headRefName: $branch, baseRefName: $base, draft: true,
                  title: "ReviewLoop live test (do not merge)"}) { pullRequest { id } }
            }"""),
    CLOSE_PULL_REQUEST("mutation($id: ID!) { closePullRequest(input: {pullRequestId: $id}) { __typename } }"),
    START_REVIEW(
            "mutation($id: ID!) { addPullRequestReview(input: {pullRequestId: $id}) { pullRequestReview { id } } }"),
    COMMENT_ON_LINE("""
            mutation($id: ID!, $path: String!, $line: Int!, $body: String!) {
              addPullRequestReviewThread(input: {pullRequestReviewId: $id, path: $path, line: $line, side: RIGHT, body: $body}) { __typename }
            }"""),
    COMMENT_ON_FILE("""
            mutation($id: ID!, $path: String!, $body: String!) {
              addPullRequestReviewThread(input: {pullRequestReviewId: $id, path: $path, subjectType: FILE, body: $body}) { __typename }
            }"""),
    SUBMIT_REVIEW(
            "mutation($id: ID!) { submitPullRequestReview(input: {pullRequestReviewId: $id, event: COMMENT}) { __typename } }"),
    DELETE_REVIEW("mutation($id: ID!) { deletePullRequestReview(input: {pullRequestReviewId: $id}) { __typename } }"),
    REQUEST_PERSON("""
            mutation($id: ID!, $login: String!) {
              requestReviewsByLogin(input: {pullRequestId: $id, userLogins: [$login], union: true}) { __typename }
            }"""),
    REQUEST_TEAM("""
            mutation($id: ID!, $team: String!) {
              requestReviewsByLogin(input: {pullRequestId: $id, teamSlugs: [$team], union: true}) { __typename }
            }"""),
    EDIT_DESCRIPTION(
            "mutation($id: ID!, $body: String!) { updatePullRequest(input: {pullRequestId: $id, body: $body}) { __typename } }");

    private final String document;

    SetUpMutation(String document) {
        this.document = document;
    }

    public String document() {
        return document;
    }
}
