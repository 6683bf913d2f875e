package io.reviewloop.loop.events;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that changes the loop's own row, its recaps or its receipts for slash commands. */
public sealed interface RunEvent extends LoopEvent {

    /** A person has resumed or restarted the loop. */
    record Started(Loop.Options options, Instant requestedAt) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.run++;
            update.options = options;
            update.runStartedAt = requestedAt;
            if (update.before.loop().status().state() == LoopState.SHIPPED) {
                update.replaceLastRecap(
                        old -> old.with(old.verdict(), old.byPerson(), old.byAgent(), old.revertRounds(), true));
            }
            // A model may have been configured since the last run.
            update.replaceFindings(
                    finding -> finding.decision() != null && finding.decision().citesRule(BuiltInRule.NO_MODEL),
                    finding -> finding.withDecision(null));
        }
    }

    record TrackingChanged(PullRequestTracking tracking) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.tracking = tracking;
        }
    }

    /** The pull request's title or its repository's name has changed. */
    record Renamed(PullRequest pullRequest) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.ref = pullRequest.ref();
            update.url = pullRequest.url();
            update.title = pullRequest.title();
        }
    }

    /** Every fix that has not been marked as undone is in place at this head. */
    record HeadInspected(CommitId head) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.inspectedHead = head;
        }
    }

    /** Nothing more can be pushed in this run. */
    record PushBlocked(Cause.HandOff cause) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.pushBlocker = cause;
        }
    }

    record StatusCommentPosted(NodeId id) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.statusCommentId = id;
        }
    }

    record CommitStatusSent(SentCommitStatus sent) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.commitStatus = sent;
        }
    }

    record Recapped(Recap recap) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            if (update.recaps.stream().anyMatch(earlier -> earlier.round() == recap.round())) {
                throw new IllegalStateException("Round " + recap.round() + " has a recap already");
            }
            update.recaps.add(recap);
        }
    }

    /** A person or an agent has overruled the latest recap. */
    record VerdictGiven(Recap.Verdict verdict, List<Integer> revertRounds, boolean byAgent) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.replaceLastRecap(old -> old.with(verdict, !byAgent, byAgent, revertRounds, false));
        }
    }

    /** A slash command has been run, rejected or ignored. Failing on a repeat rolls back whatever the repeat did. */
    record CommandHandled(SlashCommand command, @Nullable String rejection, boolean needsAcknowledgement)
            implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            var receipt = new SlashCommand.Receipt(command.id(), command.author(), rejection, !needsAcknowledgement);
            if (update.receipts.put(command.id(), receipt) != null) {
                throw new IllegalStateException("The command " + command.url() + " has been handled already");
            }
        }
    }

    record CommandAcknowledged(NodeId commandId) implements RunEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.receipts.computeIfPresent(
                    commandId, (id, old) -> new SlashCommand.Receipt(id, old.author(), old.rejection(), true));
        }
    }
}
