package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON types that our GraphQL documents select. Most enum values stay strings, because GitHub adds new ones. */
public final class GitHubJson {
    static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
            .build();

    private GitHubJson() {}

    public static <T> T read(JsonNode node, Class<T> type) {
        return JSON.treeToValue(node, type);
    }

    /** Parses the fields of the {@code Header} fragment. */
    static PullRequest pullRequest(JsonNode node) {
        return read(node, Header.class).toModel();
    }

    record Header(
            NodeId id,
            int number,
            String url,
            String title,
            @Nullable Actor author,
            String body,
            PullRequest.State state,
            boolean isDraft,
            @Nullable JsonNode labels,
            String baseRefName,
            String headRefName,
            CommitId headRefOid,
            Repository repository,
            boolean isCrossRepository,
            boolean maintainerCanModify,
            @Nullable HeadRepository headRepository,
            PullRequest.Mergeable mergeable,
            boolean isInMergeQueue,
            @Nullable AutoMerge autoMergeRequest) {
        PullRequest toModel() {

            return new PullRequest(
                    id,
                    repository.pullRequest(number),
                    repository.id(),
                    url,
                    TextFormat.replaceNul(title),
                    author == null ? "ghost" : requireNonNull(author.login()),
                    body,
                    state,
                    isDraft,
                    repository.isPrivate(),
                    labels == null ? List.of() : labels.findValuesAsString("name"),
                    baseRefName,
                    head(),
                    new PullRequest.Merging(mergeable, autoMergeRequest != null, isInMergeQueue));
        }

        private PullRequest.Head head() {
            if (headRepository == null) {
                return new PullRequest.Head(null, headRefName, headRefOid, true, false, false);
            }
            boolean editable =
                    !isCrossRepository || maintainerCanModify || allowsPush(headRepository.viewerPermission());
            boolean isDefault = new Ref(headRefName).equals(headRepository.defaultBranchRef());
            return new PullRequest.Head(
                    headRepository.nameWithOwner(), headRefName, headRefOid, isCrossRepository, editable, isDefault);
        }
    }

    static boolean allowsPush(@Nullable String permission) {
        return permission != null && Set.of("WRITE", "MAINTAIN", "ADMIN").contains(permission);
    }

    record Repository(NodeId id, String nameWithOwner, boolean isPrivate) {
        PullRequestRef pullRequest(int number) {
            String[] names = nameWithOwner.split("/", 2);
            return new PullRequestRef(names[0], names[1], number);
        }
    }

    record HeadRepository(
            String nameWithOwner,
            @Nullable String viewerPermission,
            @Nullable Ref defaultBranchRef) {}

    record AutoMerge(@Nullable Instant enabledAt) {}

    record Ref(String name) {}

    record Commit(CommitId oid) {}

    record Node(NodeId id) {}

    record Actor(
            @JsonProperty("__typename") String type,

            @Nullable String login) {
        /** Returns the login, or empty if the actor is a bot or a deleted account. */
        static Optional<String> person(@Nullable Actor actor) {
            return Optional.ofNullable(actor)
                    .filter(known -> known.type.equals("User"))
                    .map(Actor::login);
        }

        boolean isBot() {
            return type.equals("Bot");
        }

        /** Returns the login, or empty unless the actor is a bot. A person can register the same name as a bot. */
        static Optional<String> bot(@Nullable Actor actor) {
            return Optional.ofNullable(actor).filter(Actor::isBot).map(Actor::login);
        }
    }

    interface AuthoredFields {
        @Nullable
        Actor author();

        @Nullable
        Boolean byReviewer();

        String state();

        default boolean isBy(Reviewer reviewer) {
            return requireNonNullElse(byReviewer(), Actor.bot(author()).equals(Optional.of(reviewer.botLogin())));
        }

        default boolean draft() {
            return state().equals("PENDING");
        }
    }

    record RequestNode(@Nullable Actor requestedReviewer) {}

    record ReviewNode(
            NodeId id,
            String url,
            String state,
            String body,
            @Nullable String submittedAt,
            boolean viewerDidAuthor,
            boolean authorCanPushToRepository,
            @Nullable Actor author,
            @Nullable Commit commit,
            @Nullable Boolean byReviewer,
            @Nullable String effort)
            implements AuthoredFields {

        /** Parsed on demand, because each reply in a thread makes a review whose time is not needed. */
        Instant submissionTime() {
            return Instant.parse(requireNonNull(submittedAt));
        }
    }

    /** The comments are paged, so they are read separately. Jackson would copy an unknown field before skipping it. */
    @JsonIgnoreProperties("comments")
    record ThreadNode(
            NodeId id,
            boolean isResolved,
            boolean isOutdated,
            String path,
            String subjectType,
            String diffSide,
            @Nullable String startDiffSide,
            @Nullable Integer line,
            @Nullable Integer startLine,
            @Nullable Integer originalLine,
            @Nullable Integer originalStartLine) {}

    record CommentNode(
            NodeId id,
            String url,
            String body,
            String createdAt,
            String diffHunk,
            String state,
            boolean viewerDidAuthor,
            @Nullable Actor author,
            @Nullable Commit originalCommit,
            @Nullable Node pullRequestReview,
            @Nullable Boolean byReviewer,
            @Nullable String severity)
            implements AuthoredFields {
        IssueCommentNode asIssueComment() {
            return new IssueCommentNode(id, url, body, createdAt, null, viewerDidAuthor, author, null, null);
        }

        boolean isOurReply() {
            return viewerDidAuthor && CommentMarkers.reply(body).isPresent();
        }
    }

    /** {@code createdAt} is parsed on demand, because a snapshot needs it for only a few of thousands of comments. */
    record IssueCommentNode(
            NodeId id,
            String url,
            String body,
            String createdAt,
            @Nullable Instant updatedAt,
            boolean viewerDidAuthor,
            @Nullable Actor author,
            @Nullable Instant lastEditedAt,
            @Nullable Actor editor) {
        Instant creationTime() {
            return Instant.parse(createdAt);
        }
    }
}
