package io.reviewloop.enrolment;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.repository.WriteAccessCheck;
import io.reviewloop.loop.service.LoopAdmissionCheck;
import io.reviewloop.loop.service.LoopRegistrar;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.LoopLogContext;
import io.reviewloop.platform.Problem;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Starts or stops a loop as the watch rules say. A trigger is marked as handled in the transaction that acts on it. */
@Component
record AutoEnroller(
        GitHubClientRegistry githubs,
        LoopAdmissionCheck admission,
        LoopRegistrar registrar,
        LoopLifecycle lifecycle,
        EnrolmentStore store,
        LoopDatabase database,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(AutoEnroller.class);

    void applyRules(EnrolmentCandidate candidate, WatchedOwner owner) {
        PullRequest pullRequest = candidate.pullRequest();
        database.loops().find(pullRequest).ifPresent(loop -> stopIfUnlabelled(loop, pullRequest));
        Set<String> handledTriggerIds = store.findHandledTriggerIds(pullRequest);
        for (EnrolmentTrigger trigger : EnrolmentRules.findTriggers(candidate, owner.rules(), clock.instant())) {
            if (handledTriggerIds.contains(trigger.id())) {
                continue;
            }
            Loop loop = database.loops().find(pullRequest).orElse(null);
            if (!EnrolmentRules.startsLoop(trigger, loop)) {
                store.markTriggerHandled(pullRequest, trigger);
            } else if (isRequestedByWriter(EnrolmentRules.sponsors(trigger, loop), pullRequest.ref(), owner)) {
                startOrReject(candidate, trigger, loop);
            } else {
                // Post no reply, because that would let anyone make ReviewLoop write to GitHub.
                reject(pullRequest, trigger, "Nobody with write access asked for it.");
            }
        }
    }

    private void stopIfUnlabelled(Loop found, PullRequest pullRequest) {
        LabelBinding binding = store.findLabelBinding(found.id()).orElse(null);
        if (binding == null || binding.isSatisfiedBy(pullRequest)) {
            return;
        }
        String actor = actor(binding.rule());
        boolean stopped = database.inTransaction(() -> {
            Loop loop = lifecycle.lock(found.id());
            store.removeLabelBinding(loop.id());
            if (loop.isLive()) {
                lifecycle.pauseOrStop(loop, LoopState.STOPPED, new Cause.LabelRemoved(), Actor.person(actor));
            }
            return loop.isLive();
        });
        if (stopped) {
            LoopLogContext.run(
                    found.id(), () -> log.info("{}: stopped by {}, as its label is gone.", pullRequest.ref(), actor));
            EnrolmentOutcome.STOPPED.count();
        }
    }

    private boolean isRequestedByWriter(@Nullable List<String> requesters, PullRequestRef ref, WatchedOwner owner) {
        return requesters == null
                || requesters.stream().anyMatch(person -> {
                    owner.charge(1);
                    return WriteAccessCheck.hasWriteAccess(githubs.clientFor(ref), ref, person);
                });
    }

    private void startOrReject(EnrolmentCandidate candidate, EnrolmentTrigger trigger, @Nullable Loop ended) {
        PullRequest pullRequest = candidate.pullRequest();
        Loop.Options options = EnrolmentRules.options(trigger, ended);
        try {
            boolean started = database.inTransaction(() -> {
                store.markTriggerHandled(pullRequest, trigger);
                Optional<Long> loop = ended == null
                        ? start(pullRequest, trigger, options)
                        : startAgain(candidate, trigger, lifecycle.lock(ended.id()));
                loop.ifPresent(id -> linkToTrigger(id, trigger));
                return loop.isPresent();
            });
            if (started) {
                log.info("{}: started by {}.", pullRequest.ref(), actor(trigger));
                EnrolmentOutcome.STARTED.count();
            }
        } catch (Problem problem) {
            String reason = String.valueOf(problem.getMessage());
            reject(pullRequest, trigger, reason);
            if (trigger.command() != null && options.mode() != Mode.DRY_RUN) {
                postRejection(pullRequest, trigger.command(), reason);
            }
        }
    }

    /** Returns empty if someone else has registered the pull request in the meantime. */
    private Optional<Long> start(PullRequest pullRequest, EnrolmentTrigger trigger, Loop.Options options) {
        LoopService.Registration registration = registrar.register(
                pullRequest, options, Actor.person(actor(trigger)), trigger.at(), UnaryOperator.identity());
        return registration.created() ? Optional.of(registration.loop().id()) : Optional.empty();
    }

    /** Returns empty if someone has restarted the loop, or given a stop command, in the meantime. */
    private Optional<Long> startAgain(EnrolmentCandidate candidate, EnrolmentTrigger trigger, Loop loop) {
        if (!EnrolmentRules.startsLoop(trigger, loop)
                || EnrolmentRules.isCancelled(
                        trigger, candidate.commands(), database.receipts().findByLoop(loop.id()))) {
            return Optional.empty();
        }
        Loop.Options options = EnrolmentRules.options(trigger, loop);
        admission.requireAdmissible(candidate.pullRequest(), options);
        return Optional.of(
                lifecycle.restart(loop, options, actor(trigger), trigger.at()).id());
    }

    private void linkToTrigger(long loopId, EnrolmentTrigger trigger) {
        if (trigger.isLabel()) {

            WatchRule rule = trigger.rule();
            store.setLabelBinding(loopId, new LabelBinding(rule.name(), rule.labels()));
        } else if (trigger.command() != null) {
            // The loop's first pass acknowledges the command with a thumbs-up.
            database.recordUnfenced(loopId, List.of(new RunEvent.CommandHandled(trigger.command(), null, true)));
        }
    }

    private void reject(PullRequest pullRequest, EnrolmentTrigger trigger, String reason) {
        store.markTriggerHandled(pullRequest, trigger);
        log.info("{}: not started for {}. {}", pullRequest.ref(), actor(trigger), reason);
        EnrolmentOutcome.REFUSED.count();
    }

    /** Tries only once: there may be no loop to store an intent for, and a lost rejection beats a duplicate. */
    private void postRejection(PullRequest pullRequest, SlashCommand command, String reason) {
        PullRequestRef ref = pullRequest.ref();
        String body = ReplyRenderer.renderRejection(command, reason);
        try {
            githubs.clientFor(ref)
                    .write(ref, mutations -> mutations.addComment(pullRequest.id(), body))
                    .ifPresent(
                            later -> log.warn("{}: a rejection was not posted, because of the limits on writes.", ref));
        } catch (GitHubException e) {
            log.warn("{}: a rejection could not be posted. {}", pullRequest.ref(), e.getMessage());
        }
    }

    private static String actor(EnrolmentTrigger trigger) {
        return trigger.command() != null
                ? "@" + trigger.command().author()
                : actor(trigger.rule().name());
    }

    private static String actor(String rule) {
        return "the watch rule " + rule;
    }
}
