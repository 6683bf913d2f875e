package io.reviewloop.watch;

import io.reviewloop.facade.Admission;
import io.reviewloop.facade.Enrolment;
import io.reviewloop.facade.LoopService;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Store;
import io.reviewloop.ledger.Watchlist;
import io.reviewloop.loop.LogContext;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Writers;
import io.reviewloop.model.Command;
import io.reviewloop.model.Leash;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Occasion;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prospect;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.WatchRule;
import io.reviewloop.rules.Watching;
import io.reviewloop.text.Replies;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Starts or stops one pull request's loop as the watch rules say. An occasion is used up in the transaction that acts on it. */
@Component
record Recruiting(
        GitHubs githubs,
        Admission admission,
        Enrolment enrolment,
        Runs runs,
        Watchlist watchlist,
        Store store,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Recruiting.class);

    /** {@code onPoint} is told of each point that goes on asking who has write access. */
    void consider(Prospect prospect, List<WatchRule.InForce> rules, Runnable onPoint) {
        PullRequest pullRequest = prospect.pullRequest();
        store.loops().find(pullRequest).ifPresent(loop -> stopIfUnlabelled(loop, pullRequest));
        Set<String> over = watchlist.dealtWith(pullRequest);
        for (Occasion occasion : Watching.occasions(prospect, rules, clock.instant())) {
            if (over.contains(occasion.id())) {
                continue;
            }
            Loop loop = store.loops().find(pullRequest).orElse(null);
            if (!Watching.starts(occasion, loop)) {
                watchlist.markDealtWith(pullRequest, occasion);
            } else if (isSponsored(Watching.sponsors(occasion, loop), pullRequest.ref(), onPoint)) {
                startOrRefuse(prospect, occasion, loop);
            } else {
                // Any answer would let a stranger make us write.
                refuse(pullRequest, occasion, "Nobody with write access asked for it.");
            }
        }
    }

    private void stopIfUnlabelled(Loop found, PullRequest pullRequest) {
        Leash leash = watchlist.leashOf(found.id()).orElse(null);
        if (leash == null || leash.holds(pullRequest)) {
            return;
        }
        boolean stopped = store.inTransaction(() -> {
            Loop loop = runs.lock(found.id());
            watchlist.unleash(loop.id());
            if (loop.isLive()) {
                runs.interrupt(
                        loop,
                        LoopState.STOPPED,
                        "The label that started the loop was removed. Put it on again, or comment `/reviewloop resume`, to go on.",
                        actor(leash.rule()));
            }
            return loop.isLive();
        });
        if (stopped) {
            LogContext.run(
                    found.id(),
                    () -> log.info("{}: stopped by {}, as its label is gone.", pullRequest.ref(), actor(leash.rule())));
            WatchOutcome.STOPPED.count();
        }
    }

    private boolean isSponsored(@Nullable List<String> sponsors, PullRequestRef ref, Runnable onPoint) {
        return sponsors == null
                || sponsors.stream().anyMatch(person -> {
                    onPoint.run();
                    return Writers.include(githubs.of(ref), ref, person);
                });
    }

    private void startOrRefuse(Prospect prospect, Occasion occasion, @Nullable Loop ended) {
        PullRequest pullRequest = prospect.pullRequest();
        Loop.Options options = Watching.options(occasion, ended);
        try {
            boolean started = store.inTransaction(() -> {
                watchlist.markDealtWith(pullRequest, occasion);
                Optional<Long> loop = ended == null
                        ? start(pullRequest, occasion, options)
                        : startAgain(prospect, occasion, runs.lock(ended.id()));
                loop.ifPresent(id -> tie(id, occasion));
                return loop.isPresent();
            });
            if (started) {
                log.info("{}: started by {}.", pullRequest.ref(), actor(occasion));
                WatchOutcome.STARTED.count();
            }
        } catch (Problem problem) {
            String why = String.valueOf(problem.getMessage());
            refuse(pullRequest, occasion, why);
            if (occasion instanceof Occasion.Commanded commanded && options.mode() != Mode.DRY_RUN) {
                tell(pullRequest, commanded.command(), why);
            }
        }
    }

    /** Empty if somebody else has registered it meanwhile. */
    private Optional<Long> start(PullRequest pullRequest, Occasion occasion, Loop.Options options) {
        LoopService.Registration registration =
                enrolment.enrol(pullRequest, options, actor(occasion), occasion.at(), UnaryOperator.identity());
        return registration.created() ? Optional.of(registration.loop().id()) : Optional.empty();
    }

    /** Empty if somebody has started it, or said stop, meanwhile. */
    private Optional<Long> startAgain(Prospect prospect, Occasion occasion, Loop loop) {
        if (!Watching.starts(occasion, loop)
                || Watching.isCalledOff(
                        occasion, prospect.commands(), store.receipts().of(loop.id()))) {
            return Optional.empty();
        }
        Loop.Options options = Watching.options(occasion, loop);
        admission.admit(prospect.pullRequest(), options);
        return Optional.of(
                runs.startAgain(loop, options, actor(occasion), occasion.at()).id());
    }

    private void tie(long loopId, Occasion occasion) {
        if (occasion instanceof Occasion.Labelled) {
            watchlist.unleash(loopId);
            watchlist.leash(
                    loopId, new Leash(occasion.rule().name(), occasion.rule().labels()));
        } else if (occasion instanceof Occasion.Commanded commanded) {
            // The loop's first pass gives it the thumbs-up.
            store.receipts().add(loopId, commanded.command(), null, true);
        }
    }

    private void refuse(PullRequest pullRequest, Occasion occasion, String why) {
        watchlist.markDealtWith(pullRequest, occasion);
        log.info("{}: not started for {}. {}", pullRequest.ref(), actor(occasion), why);
        WatchOutcome.REFUSED.count();
    }

    /** Tried once: there may be no loop to keep an intent, and a lost refusal is better than two. */
    private void tell(PullRequest pullRequest, Command command, String why) {
        try {
            githubs.of(pullRequest.ref())
                    .write(
                            pullRequest.ref(),
                            mutations -> mutations.addComment(pullRequest.id(), Replies.refusal(command, why)));
        } catch (GitHubException e) {
            log.warn("{}: a refusal could not be posted. {}", pullRequest.ref(), e.getMessage());
        }
    }

    private static String actor(Occasion occasion) {
        return occasion instanceof Occasion.Commanded commanded
                ? "@" + commanded.command().author()
                : actor(occasion.rule().name());
    }

    private static String actor(String rule) {
        return "the watch rule " + rule;
    }
}
