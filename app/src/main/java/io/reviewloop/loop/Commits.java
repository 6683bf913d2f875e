package io.reviewloop.loop;

import io.reviewloop.github.GitHub;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Patch;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.workspace.Mirror;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Words and makes our commits. */
@Component
record Commits(GitHub github) {
    String messageFor(Context context, UUID key, Map<Finding, FixResult> fixes) {
        return CommitMessage.of(context.snapshot().round(), key, fixes);
    }

    /** A commit on no branch, made from the patch alone, so that any node can make it. */
    String make(Context context, String parent, Patch patch, String message) {
        var author = new Mirror.Author(github.login(), github.host().noReplyAddress(github.login()));
        return context.base().mirror().commit(parent, patch, message, author);
    }

    String messageFor(Context context, UUID key, String summary, List<String> items) {
        return summary + "\n\n" + String.join("\n", items) + "\n\nReviewLoop-Round: "
                + context.snapshot().round() + "\n" + CommitMessage.trailer(key) + "\n";
    }
}
