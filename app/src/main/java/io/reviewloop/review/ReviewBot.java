package io.reviewloop.review;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A reviewer that GitHub knows only as an app. It is requested by a comment, and its state is read from its text. */
public interface ReviewBot extends Reviewer {

    /** The whole text of the comment that requests a review. */
    String requestComment();

    /** Whether the bot usually reviews each push without a request. */
    boolean startsByItself();

    /**
     * The bot's state for {@code activity.head()}. A result for another commit is {@link ReviewerState.NotAsked}. A
     * notice that names no commit, such as one about a quota, is returned if it is the bot's latest word. The loop
     * compares its time with those of the head and of its own requests.
     */
    ReviewerState stateOf(BotActivity activity);

    @Override
    default Optional<SchemaFields> schemaFields() {
        return Optional.empty();
    }

    @Override
    default List<RequestMethod> requestMethods() {
        return List.of();
    }

    @Override
    default boolean isReviewing(Set<String> requestedBots, List<String> runningChecks) {
        return runningChecks.stream().anyMatch(this::ownsCheck);
    }
}
