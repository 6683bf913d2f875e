package io.reviewloop.loop.simulation;

import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.Intent;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Observation;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.loop.rules.RepeatedFindingRules;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.Rewording;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.build.Verification;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Executes steps as the real executors do, with random outcomes in place of the judge, the fixer and the network. */
record SimulatedStepExecutor(
        SimulatedGitHub simulatedGitHub,
        InMemoryLoopStore inMemoryLoopStore,
        SeededRandom seededRandom,
        SimulatedWorker worker,
        InvariantChecker invariantChecker) {
    private static final List<Decision> JUDGEMENTS = List.of(
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.local", "It is neater."),
            new Decision(Action.DECLINE, "decline.style", "It is taste."),
            Decision.unsure("It is unclear."));

    /** A write got no response, or the service died before it could record the response. Either ends the pass. */
    static final class NoResponseException extends RuntimeException {
        NoResponseException(boolean applied) {
            super(applied ? "the write lands, and its answer is lost" : "the write is lost", null, false, false);
        }
    }

    void execute(Step.Executable executable, StoredLoop stored) {
        executable.accept(new Step.Visitor() {
            @Override
            public void requestReview(Step.RequestReview step) {
                SimulatedStepExecutor.this.requestReview();
            }

            @Override
            public void triage(Step.Triage step) {
                worker.run(
                        "triage " + idsOf(step.findings()),
                        SimulatedFault.JUDGE_UNAVAILABLE,
                        inMemoryLoopStore,
                        invariantChecker);
                step.findings().forEach(finding -> row(finding).decision = judge(finding, stored));
            }

            @Override
            public void fix(Step.Fix step) {
                worker.run(
                        "fix " + idsOf(step.findings()),
                        SimulatedFault.FIXER_UNAVAILABLE,
                        inMemoryLoopStore,
                        invariantChecker);
                SimulatedStepExecutor.this.fix(step.findings());
            }

            @Override
            public void revert(Step.Revert step) {
                SimulatedStepExecutor.this.revert(step.changes());
            }

            @Override
            public void recap(Step.RunRecap step) {
                worker.run(
                        "recap " + simulatedGitHub.rounds().size(),
                        SimulatedFault.RECAP_UNAVAILABLE,
                        inMemoryLoopStore,
                        invariantChecker);
                SimulatedStepExecutor.this.recap(step.limit());
            }

            @Override
            public void push(Step.Push step) {
                unlessOnBranch(step.change(), change -> SimulatedStepExecutor.this.push(change, step.baseline()));
            }

            @Override
            public void reapply(Step.ReapplyChange step) {
                unlessOnBranch(step.change(), SimulatedStepExecutor.this::reapply);
            }

            @Override
            public void discard(Step.DiscardChange step) {
                unlessOnBranch(step.change(), inMemoryLoopStore::discard);
            }

            @Override
            public void offer(Step.OfferChange step) {
                SimulatedStepExecutor.this.offer(
                        inMemoryLoopStore.change(step.change().id()));
            }

            @Override
            public void inspectFixes(Step.InspectFixes step) {
                inspect();
            }

            @Override
            public void readChecks(Step.ReadChecks step) {
                createCheckFinding(step);
            }

            @Override
            public void rerunCheck(Step.RerunCheck step) {
                rerun(step);
            }

            @Override
            public void reply(Step.Reply step) {
                step.findings().forEach(SimulatedStepExecutor.this::reply);
            }

            @Override
            public void answerInStatus(Step.AnswerInStatus step) {
                SimulatedStepExecutor.this.answerInStatus(step.findings());
            }

            @Override
            public void resolve(Step.Resolve step) {
                step.findings().forEach(SimulatedStepExecutor.this::resolve);
            }

            @Override
            public void reopen(Step.Reopen step) {
                step.findings().forEach(SimulatedStepExecutor.this::reopen);
            }

            @Override
            public void editDescription(Step.EditDescription step) {
                reword(row(step.finding()));
            }

            @Override
            public void runCommand(Step.RunCommand step) {
                slashCommand(step.command());
            }

            @Override
            public void acknowledgeCommand(Step.AcknowledgeCommand step) {
                write(Intent.Kind.REACT, step.command().id().value(), () -> {});
                inMemoryLoopStore.receipts.put(
                        step.command().id(),
                        new SlashCommand.Receipt(step.command().id(), null, true));
            }

            @Override
            public void reactivate(Step.Reactivate step) {
                // Recording the status of this step is all that it needs.
            }
        });
    }

    private static List<Long> idsOf(List<Finding> findings) {
        return findings.stream().map(Finding::id).toList();
    }

    private void write(Intent.Kind kind, String subject, Runnable effect) {
        inMemoryLoopStore.openIntent = new Intent(kind, simulatedGitHub.now);
        int id = inMemoryLoopStore.writes++;
        inMemoryLoopStore.unseen.add(new UnseenWrite(id, kind, subject, simulatedGitHub.now, false));
        if (seededRandom.percent(2)) {
            throw new NoResponseException(false);
        }
        effect.run();
        if (seededRandom.percent(4)) {
            throw new NoResponseException(true);
        }
        inMemoryLoopStore.openIntent = null;
        inMemoryLoopStore.unseen.set(
                inMemoryLoopStore.unseen.size() - 1, new UnseenWrite(id, kind, subject, simulatedGitHub.now, true));
    }

    private SimulatedFindingRow row(Finding finding) {
        return inMemoryLoopStore.finding(finding.id());
    }

    private SimulatedThread thread(Finding finding) {
        return simulatedGitHub.threads.get(finding.remark().key());
    }

    private void requestReview() {
        long id = inMemoryLoopStore.addRequest(ReviewRequest.Outcome.UNKNOWN);
        ReviewRequest.Outcome outcome = simulatedGitHub.isCopilotListed()
                ? ReviewRequest.Outcome.BY_OTHERS
                : seededRandom.percent(95)
                        ? ReviewRequest.Outcome.TAKEN
                        : seededRandom.oneOf(List.of(
                                ReviewRequest.Outcome.IGNORED,
                                ReviewRequest.Outcome.NO_QUOTA,
                                ReviewRequest.Outcome.REFUSED));
        boolean taken = outcome == ReviewRequest.Outcome.TAKEN;
        write(Intent.Kind.REQUEST, simulatedGitHub.head().value(), () -> {
            if (taken) {
                simulatedGitHub.laggingRequest.rememberBeforeWrite(false, SimulatedFault.REQUEST_NOT_SHOWN);
                simulatedGitHub.startReview(true);
                invariantChecker.bought();
            }
        });
        inMemoryLoopStore.settleRequest(id, outcome);
        // GitHub's list of requested reviewers can empty while Copilot works.
        if (taken && simulatedGitHub.pending.size() == 1 && seededRandom.percent(30)) {
            simulatedGitHub.pending.clear();
            simulatedGitHub.startReview(false);
        }
    }

    private Decision judge(Finding finding, StoredLoop stored) {
        return RepeatedFindingRules.decideExactRepeat(finding, stored, (earlier, later) -> Optional.empty(), any -> "")
                .map(RepeatedFindingRules.RepeatDecision::decision)
                .or(() -> Optional.of(BuiltInRule.ADVICE.escalate("It is advice."))
                        .filter(advice -> finding.isAboutWholeReview() && seededRandom.percent(60)))
                .orElseGet(() -> seededRandom.percent(1)
                        ? BuiltInRule.NO_MODEL.escalate("No model.")
                        : seededRandom.oneOf(JUDGEMENTS));
    }

    private void fix(List<Finding> findings) {
        SimulatedChangeRow change = null;
        for (Finding finding : findings) {
            Rewording rewording = seededRandom.percent(8) ? new Rewording("old", "new", false) : null;
            if (seededRandom.percent(8)) {
                row(finding).decision = seededRandom
                        .oneOf(List.of(BuiltInRule.VERIFICATION, BuiltInRule.OSCILLATION))
                        .escalate("No fix.");
            } else if (rewording != null && seededRandom.percent(50)) {
                row(finding).fix = new Finding.Fix(null, true, "Reworded.", null, rewording);
            } else {
                change = change == null ? prepare(List.of()) : change;
                row(finding).fix = new Finding.Fix(change.id, seededRandom.percent(92), "Mended.", null, rewording);
            }
        }
    }

    private SimulatedChangeRow prepare(List<Long> reverts) {
        SimulatedChangeRow change = inMemoryLoopStore.prepare(
                new UUID(0, Long.parseLong(simulatedGitHub.newId(), 16)),
                simulatedGitHub.rounds().size(),
                reverts);
        if (seededRandom.percent(15)) {
            change.verification = Verification.withoutBuild(seededRandom.oneOf(List.of(Verification.Result.values())));
        }
        return change;
    }

    private void revert(List<Change> changes) {
        if (seededRandom.percent(15)
                || !changes.stream().allMatch(change -> simulatedGitHub.containsFix(change.key()))) {
            inMemoryLoopStore.obstacle = "The revert conflicts.";
        } else {
            prepare(changes.stream().map(Change::id).toList());
        }
    }

    private void recap(boolean atLimit) {
        Recap.Verdict verdict =
                seededRandom.percent(65) ? Recap.Verdict.CONTINUE : seededRandom.oneOf(List.of(Recap.Verdict.values()));
        List<Integer> rounds = verdict == Recap.Verdict.REVERT_AND_SHIP
                ? List.of(seededRandom.between(
                        1, Math.max(1, simulatedGitHub.rounds().size())))
                : List.of();
        inMemoryLoopStore.recaps.add(new Recap(
                simulatedGitHub.rounds().size(),
                verdict,
                false,
                verdict,
                "So it seems.",
                rounds,
                List.of(),
                false,
                simulatedGitHub.now));
        if (!rounds.isEmpty() && !atLimit) {
            new SimulatedLoopControls(simulatedGitHub, inMemoryLoopStore)
                    .orderReverts(change -> rounds.contains(change.round));
        }
    }

    private void unlessOnBranch(Change change, Consumer<SimulatedChangeRow> action) {
        SimulatedChangeRow row = inMemoryLoopStore.change(change.id());
        simulatedGitHub
                .commitOf(change.key())
                .ifPresentOrElse(commit -> markPushed(row, commit), () -> action.accept(row));
    }

    private void push(SimulatedChangeRow change, Checks.Baseline baseline) {
        change.baseline = baseline;
        if (seededRandom.percent(2)) {
            inMemoryLoopStore.obstacle = "A branch rule refused the push.";
            return;
        }
        write(Intent.Kind.PUSH, change.key.toString(), () -> {
            CommitId before = simulatedGitHub.head();
            invariantChecker.recordPush(change.id, before, simulatedGitHub.push(change.key));
            change.reverts.forEach(id -> simulatedGitHub.reverted.add(inMemoryLoopStore.change(id).key));
        });
        markPushed(change, simulatedGitHub.head());
    }

    private void markPushed(SimulatedChangeRow change, CommitId commit) {
        if (inMemoryLoopStore.activeFixes().isEmpty()
                || change.read().baseOid().equals(inMemoryLoopStore.inspectedHead)) {
            inMemoryLoopStore.inspectedHead = commit;
        }
        change.state = Change.State.PUSHED;
        change.pushedAt = simulatedGitHub.now;
        inMemoryLoopStore.setCommit(change, commit);
        change.reverts.stream().map(inMemoryLoopStore::change).forEach(reverted -> {
            reverted.fate = Change.RevertState.REVERTED;
            inMemoryLoopStore.findingsIn(reverted).forEach(finding -> finding.markUndone(BuiltInRule.FIX_REVERTED));
        });
    }

    private void reapply(SimulatedChangeRow change) {
        if (seededRandom.percent(80)) {
            SimulatedChangeRow moved = inMemoryLoopStore.prepare(change.key, change.round, change.reverts);
            inMemoryLoopStore.findingsIn(change).forEach(finding -> finding.moveFix(moved.id, null));
        }
        inMemoryLoopStore.discard(change);
    }

    private void offer(SimulatedChangeRow change) {
        inMemoryLoopStore
                .findingsIn(change)
                .forEach(finding -> finding.decision = BuiltInRule.CANNOT_PUSH.escalate("Here is the fix."));
        inMemoryLoopStore.discard(change);
        change.state = Change.State.OFFERED;
    }

    private void inspect() {
        for (SimulatedChangeRow change : inMemoryLoopStore.activeFixes()) {
            simulatedGitHub.commitOf(change.key).ifPresent(commit -> inMemoryLoopStore.setCommit(change, commit));
            if (!simulatedGitHub.containsFix(change.key)) {
                inMemoryLoopStore.findingsIn(change).forEach(finding -> finding.markUndone(BuiltInRule.FIX_DROPPED));
            }
        }
        inMemoryLoopStore.inspectedHead = simulatedGitHub.head();
    }

    private void rerun(Step.RerunCheck step) {
        inMemoryLoopStore.change(step.push().id()).baseline = step.push()
                .baseline()
                .with(new Checks.Rerun(step.job().key(), step.job().check().id(), simulatedGitHub.now, false));
        write(Intent.Kind.RERUN, step.job().key(), () -> {
            InvariantChecker.failIf(!simulatedGitHub.rerunByUs.add(simulatedGitHub.head()), "a second re-run");
            simulatedGitHub.rerun();
        });
    }

    private void createCheckFinding(Step.ReadChecks step) {
        inMemoryLoopStore.record(new Observation.NewFinding(
                new Finding.Remark(
                        Finding.Source.CHECK,
                        step.key(),
                        null,
                        simulatedGitHub.rounds().size(),
                        "",
                        null,
                        "It fails.",
                        "url",
                        "Checks",
                        ""),
                Finding.ThreadState.OPEN,
                new Decision(Action.FIX, BuiltInRule.CHECK.id(), "It did not fail before."),
                null,
                null,
                0));
    }

    private void reply(Finding finding) {
        SimulatedThread thread = thread(finding);
        Long change = finding.isFixed() ? finding.fix().changeId() : null;
        write(Intent.Kind.REPLY, thread.id, () -> {
            thread.laggingComments.rememberBeforeWrite(List.copyOf(thread.comments), SimulatedFault.REPLY_NOT_SHOWN);
            thread.add(
                    ReviewComment.AuthorKind.REVIEWLOOP,
                    "us",
                    CommentMarkers.Reply.to(finding).inThread(),
                    null);
            thread.answeredRevisions.add(finding.revision());
            thread.citedChange = change == null ? null : inMemoryLoopStore.change(change).key;
        });
        row(finding).markAnswered(simulatedGitHub.now);
    }

    private void answerInStatus(List<Finding> findings) {
        String digest = simulatedGitHub.newId();
        write(Intent.Kind.STATUS, digest, () -> {
            simulatedGitHub.laggingStatus.rememberBeforeWrite(
                    simulatedGitHub.statusComment(), SimulatedFault.STATUS_COMMENT_NOT_SHOWN);
            simulatedGitHub.statusDigest = digest;
            findings.forEach(finding ->
                    simulatedGitHub.statusAnswers.put(finding.remark().key(), CommentMarkers.Reply.to(finding)));
        });
        findings.forEach(finding -> row(finding).markAnswered(simulatedGitHub.now));
    }

    private void resolve(Finding finding) {
        SimulatedThread thread = thread(finding);
        write(Intent.Kind.RESOLVE, thread.id, () -> {
            thread.laggingResolved.rememberBeforeWrite(thread.resolved, SimulatedFault.RESOLVE_NOT_SHOWN);
            thread.resolved = true;
        });
        thread.resolvedByUs = true;
        row(finding).markResolved(simulatedGitHub.now);
    }

    private void reopen(Finding finding) {
        SimulatedThread thread = thread(finding);
        if (thread.asRead().resolved()) {
            write(Intent.Kind.REOPEN, thread.id, () -> {
                InvariantChecker.failIf(!thread.resolved, "a second reopening");
                thread.laggingResolved.rememberBeforeWrite(true, SimulatedFault.REOPENING_NOT_SHOWN);
                thread.resolved = false;
                thread.resolvedByUs = false;
            });
        }
        row(finding).toReopen = false;
    }

    private void reword(SimulatedFindingRow finding) {
        write(Intent.Kind.REWORD, finding.remark.key(), () -> {});
        Finding.Fix fix = finding.fix;
        finding.fix = new Finding.Fix(
                fix.changeId(),
                fix.complete(),
                fix.summary(),
                fix.commit(),
                fix.rewording().asApplied());
    }

    private void slashCommand(SlashCommand command) {
        var controls = new SimulatedLoopControls(simulatedGitHub, inMemoryLoopStore);
        boolean stranger = command.author().equals("stranger");
        boolean done = stranger
                || switch (command.verb()) {
                    case PAUSE -> controls.interrupt(LoopState.PAUSED);
                    case STOP -> controls.interrupt(LoopState.STOPPED);
                    case RESUME -> controls.resume();
                    case START ->
                        controls.register(inMemoryLoopStore.options)
                                || controls.resume()
                                || inMemoryLoopStore.status.state().isRunning();
                    case FIX, DECLINE ->
                        inMemoryLoopStore.findings.stream()
                                .filter(finding -> new NodeId(finding.remark.key()).equals(command.thread()))
                                .findFirst()
                                .map(finding -> controls.decide(
                                        finding, Action.valueOf(command.verb().name())))
                                .orElse(false);
                    case ACCEPT -> controls.accept();
                    case UNKNOWN -> false;
                };
        inMemoryLoopStore.receipts.put(
                command.id(), new SlashCommand.Receipt(command.id(), done ? null : "Refused.", stranger));
    }
}
