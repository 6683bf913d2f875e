package io.reviewloop.rules.simulation;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Command;
import io.reviewloop.model.Comment;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.Rewording;
import io.reviewloop.model.Step;
import io.reviewloop.model.UnseenWrite;
import io.reviewloop.model.Verification;
import io.reviewloop.rules.Repeats;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Carries steps out as the executors of {@code loop} do, with dice in place of the judge, the fixer and the network. */
record Executors(World world, Books books, Dice dice, Worker worker, Witness witness) {
    private static final List<Decision> JUDGEMENTS = List.of(
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.local", "It is neater."),
            new Decision(Action.DECLINE, "decline.style", "It is taste."),
            Decision.unsure("It is unclear."));

    /** A write got no answer, or the service died before it could record one. Either ends the pass. */
    static final class NoAnswer extends RuntimeException {
        NoAnswer(boolean landed) {
            super(landed ? "the write lands, and its answer is lost" : "the write is lost", null, false, false);
        }
    }

    void carryOut(Step step, Ledger ledger) {
        if (step instanceof Step.RequestReview) {
            request();
        } else if (step instanceof Step.Triage triage) {
            worker.run("triage " + idsOf(triage.findings()), Trouble.JUDGE_UNAVAILABLE, books, witness);
            triage.findings().forEach(finding -> row(finding).decision = judge(finding, ledger));
        } else if (step instanceof Step.Fix fix) {
            worker.run("fix " + idsOf(fix.findings()), Trouble.FIXER_UNAVAILABLE, books, witness);
            fix(fix.findings());
        } else if (step instanceof Step.Revert revert) {
            revert(revert.changes());
        } else if (step instanceof Step.RunRecap recap) {
            worker.run("recap " + world.rounds().size(), Trouble.RECAP_UNAVAILABLE, books, witness);
            recap(recap.limit());
        } else if (step instanceof Step.Push push) {
            unlessOnBranch(push.change(), change -> push(change, push.baseline()));
        } else if (step instanceof Step.Reapply reapply) {
            unlessOnBranch(reapply.change(), this::reapply);
        } else if (step instanceof Step.Withdraw withdraw) {
            unlessOnBranch(withdraw.change(), books::discard);
        } else if (step instanceof Step.Offer offer) {
            offer(books.change(offer.change().id()));
        } else if (step instanceof Step.Inspect) {
            inspect();
        } else if (step instanceof Step.ReadChecks checks) {
            takeUp(checks);
        } else if (step instanceof Step.RerunCheck rerun) {
            rerun(rerun);
        } else if (step instanceof Step.Reply reply) {
            reply.findings().forEach(this::reply);
        } else if (step instanceof Step.AnswerInStatus answer) {
            answerInStatus(answer.findings());
        } else if (step instanceof Step.Resolve resolve) {
            resolve.findings().forEach(this::resolve);
        } else if (step instanceof Step.Reopen reopen) {
            reopen.findings().forEach(this::reopen);
        } else if (step instanceof Step.Reword reword) {
            reword(row(reword.finding()));
        } else if (step instanceof Step.Obey obey) {
            obey(obey.command());
        } else if (step instanceof Step.Acknowledge done) {
            write(Intent.Kind.REACT, done.command().id().value(), () -> {});
            books.receipts.put(
                    done.command().id(), new Command.Receipt(done.command().id(), null, true));
        } else if (!(step instanceof Step.Wake)) {
            throw new IllegalArgumentException("No executor for " + step);
        }
    }

    private static List<Long> idsOf(List<Finding> findings) {
        return findings.stream().map(Finding::id).toList();
    }

    private void write(Intent.Kind kind, String subject, Runnable effect) {
        books.openIntent = new Intent(kind, world.now);
        int id = books.writes++;
        books.unseen.add(new UnseenWrite(id, kind, subject, world.now, false));
        if (dice.percent(2)) {
            throw new NoAnswer(false);
        }
        effect.run();
        if (dice.percent(4)) {
            throw new NoAnswer(true);
        }
        books.openIntent = null;
        books.unseen.set(books.unseen.size() - 1, new UnseenWrite(id, kind, subject, world.now, true));
    }

    private FindingRow row(Finding finding) {
        return books.finding(finding.id());
    }

    private Talk thread(Finding finding) {
        return world.threads.get(finding.remark().key());
    }

    private void request() {
        long id = books.addRequest(ReviewRequest.Outcome.UNKNOWN);
        ReviewRequest.Outcome outcome = world.isCopilotListed()
                ? ReviewRequest.Outcome.BY_OTHERS
                : dice.percent(95)
                        ? ReviewRequest.Outcome.TAKEN
                        : dice.oneOf(List.of(
                                ReviewRequest.Outcome.IGNORED,
                                ReviewRequest.Outcome.NO_QUOTA,
                                ReviewRequest.Outcome.REFUSED));
        boolean taken = outcome == ReviewRequest.Outcome.TAKEN;
        write(Intent.Kind.REQUEST, world.head().value(), () -> {
            if (taken) {
                world.laggingRequest.keep(false, Trouble.REQUEST_NOT_SHOWN);
                world.startReview(true);
                witness.bought();
            }
        });
        books.settleRequest(id, outcome);
        // GitHub's list of requested reviewers can empty while Copilot works.
        if (taken && world.pending.size() == 1 && dice.percent(30)) {
            world.pending.clear();
            world.startReview(false);
        }
    }

    private Decision judge(Finding finding, Ledger ledger) {
        return Repeats.recall(finding, ledger, (earlier, later) -> Optional.empty(), any -> "")
                .map(Repeats.Recollection::decision)
                .or(() -> Optional.of(Rail.ADVICE.escalate("It is advice."))
                        .filter(advice -> finding.isAboutWholeReview() && dice.percent(60)))
                .orElseGet(() -> dice.percent(1) ? Rail.NO_MODEL.escalate("No model.") : dice.oneOf(JUDGEMENTS));
    }

    private void fix(List<Finding> findings) {
        ChangeRow change = null;
        for (Finding finding : findings) {
            Rewording rewording = dice.percent(8) ? new Rewording("old", "new", false) : null;
            if (dice.percent(8)) {
                row(finding).decision =
                        dice.oneOf(List.of(Rail.VERIFICATION, Rail.OSCILLATION)).escalate("No fix.");
            } else if (rewording != null && dice.percent(50)) {
                row(finding).fix = new Finding.Fix(null, true, "Reworded.", null, rewording);
            } else {
                change = change == null ? prepare(List.of()) : change;
                row(finding).fix = new Finding.Fix(change.id, dice.percent(92), "Mended.", null, rewording);
            }
        }
    }

    private ChangeRow prepare(List<Long> reverts) {
        ChangeRow change = books.prepare(
                new UUID(0, Long.parseLong(world.newId(), 16)), world.rounds().size(), reverts);
        if (dice.percent(15)) {
            change.verification = Verification.withoutBuild(dice.oneOf(List.of(Verification.Result.values())));
        }
        return change;
    }

    private void revert(List<Change> changes) {
        if (dice.percent(15) || !changes.stream().allMatch(change -> world.holds(change.key()))) {
            books.obstacle = "The revert conflicts.";
        } else {
            prepare(changes.stream().map(Change::id).toList());
        }
    }

    private void recap(boolean atLimit) {
        Recap.Verdict verdict = dice.percent(65) ? Recap.Verdict.CONTINUE : dice.oneOf(List.of(Recap.Verdict.values()));
        List<Integer> rounds = verdict == Recap.Verdict.REVERT_AND_SHIP
                ? List.of(dice.between(1, Math.max(1, world.rounds().size())))
                : List.of();
        books.recaps.add(new Recap(
                world.rounds().size(), verdict, false, verdict, "So it seems.", rounds, List.of(), false, world.now));
        if (!rounds.isEmpty() && !atLimit) {
            new Controls(world, books).orderReverts(change -> rounds.contains(change.round));
        }
    }

    private void unlessOnBranch(Change change, Consumer<ChangeRow> action) {
        ChangeRow row = books.change(change.id());
        world.commitOf(change.key()).ifPresentOrElse(commit -> markPushed(row, commit), () -> action.accept(row));
    }

    private void push(ChangeRow change, Checks.Baseline baseline) {
        change.baseline = baseline;
        if (dice.percent(2)) {
            books.obstacle = "A branch rule refused the push.";
            return;
        }
        write(Intent.Kind.PUSH, change.key.toString(), () -> {
            CommitId before = world.head();
            witness.pushed(change.id, before, world.push(change.key));
            change.reverts.forEach(id -> world.reverted.add(books.change(id).key));
        });
        markPushed(change, world.head());
    }

    private void markPushed(ChangeRow change, CommitId commit) {
        if (books.standingFixes().isEmpty() || change.read().baseOid().equals(books.inspectedHead)) {
            books.inspectedHead = commit;
        }
        change.state = Change.State.PUSHED;
        change.pushedAt = world.now;
        books.setCommit(change, commit);
        change.reverts.stream().map(books::change).forEach(reverted -> {
            reverted.fate = Change.Fate.REVERTED;
            books.findingsIn(reverted).forEach(finding -> finding.markUndone(Rail.FIX_REVERTED));
        });
    }

    private void reapply(ChangeRow change) {
        if (dice.percent(80)) {
            ChangeRow moved = books.prepare(change.key, change.round, change.reverts);
            books.findingsIn(change).forEach(finding -> finding.moveFix(moved.id, null));
        }
        books.discard(change);
    }

    private void offer(ChangeRow change) {
        books.findingsIn(change).forEach(finding -> finding.decision = Rail.CANNOT_PUSH.escalate("Here is the fix."));
        books.discard(change);
        change.state = Change.State.OFFERED;
    }

    private void inspect() {
        for (ChangeRow change : books.standingFixes()) {
            world.commitOf(change.key).ifPresent(commit -> books.setCommit(change, commit));
            if (!world.holds(change.key)) {
                books.findingsIn(change).forEach(finding -> finding.markUndone(Rail.FIX_DROPPED));
            }
        }
        books.inspectedHead = world.head();
    }

    private void rerun(Step.RerunCheck step) {
        books.change(step.push().id()).baseline = step.push()
                .baseline()
                .with(new Checks.Rerun(step.job().key(), step.job().check().id(), world.now, false));
        write(Intent.Kind.RERUN, step.job().key(), () -> {
            Witness.never(!world.rerunByUs.add(world.head()), "a second re-run");
            world.rerun();
        });
    }

    private void takeUp(Step.ReadChecks step) {
        books.record(new Observation.NewFinding(
                new Finding.Remark(
                        Finding.Source.CHECK,
                        step.key(),
                        null,
                        world.rounds().size(),
                        "",
                        null,
                        "It fails.",
                        "url",
                        "Checks",
                        ""),
                Finding.Standing.OPEN,
                new Decision(Action.FIX, Rail.CHECK.id(), "It did not fail before."),
                null,
                null,
                0));
    }

    private void reply(Finding finding) {
        Talk thread = thread(finding);
        Long change = finding.isFixed() ? finding.fix().changeId() : null;
        write(Intent.Kind.REPLY, thread.id, () -> {
            thread.laggingComments.keep(List.copyOf(thread.comments), Trouble.REPLY_NOT_SHOWN);
            thread.add(
                    Comment.Speaker.REVIEWLOOP, "us", Markers.Reply.to(finding).inThread(), null);
            thread.answeredRevisions.add(finding.revision());
            thread.cited = change == null ? null : books.change(change).key;
        });
        row(finding).markAnswered(world.now);
    }

    private void answerInStatus(List<Finding> findings) {
        String digest = world.newId();
        write(Intent.Kind.STATUS, digest, () -> {
            world.laggingStatus.keep(world.statusComment(), Trouble.STATUS_COMMENT_NOT_SHOWN);
            world.statusDigest = digest;
            findings.forEach(finding -> world.statusAnswers.put(finding.remark().key(), Markers.Reply.to(finding)));
        });
        findings.forEach(finding -> row(finding).markAnswered(world.now));
    }

    private void resolve(Finding finding) {
        Talk thread = thread(finding);
        write(Intent.Kind.RESOLVE, thread.id, () -> {
            thread.laggingResolved.keep(thread.resolved, Trouble.RESOLVE_NOT_SHOWN);
            thread.resolved = true;
        });
        thread.resolvedByUs = true;
        row(finding).markResolved(world.now);
    }

    private void reopen(Finding finding) {
        Talk thread = thread(finding);
        if (thread.shown().resolved()) {
            write(Intent.Kind.REOPEN, thread.id, () -> {
                Witness.never(!thread.resolved, "a second reopening");
                thread.laggingResolved.keep(true, Trouble.REOPENING_NOT_SHOWN);
                thread.resolved = false;
                thread.resolvedByUs = false;
            });
        }
        row(finding).toReopen = false;
    }

    private void reword(FindingRow finding) {
        write(Intent.Kind.REWORD, finding.remark.key(), () -> {});
        Finding.Fix fix = finding.fix;
        finding.fix = new Finding.Fix(
                fix.changeId(),
                fix.complete(),
                fix.summary(),
                fix.commit(),
                fix.rewording().asApplied());
    }

    private void obey(Command command) {
        var controls = new Controls(world, books);
        boolean stranger = command.author().equals("stranger");
        boolean done = stranger
                || switch (command.verb()) {
                    case PAUSE -> controls.interrupt(LoopState.PAUSED);
                    case STOP -> controls.interrupt(LoopState.STOPPED);
                    case RESUME -> controls.resume();
                    case START ->
                        controls.register(books.options)
                                || controls.resume()
                                || books.status.state().isRunning();
                    case FIX, DECLINE ->
                        books.findings.stream()
                                .filter(finding -> new NodeId(finding.remark.key()).equals(command.thread()))
                                .findFirst()
                                .map(finding -> controls.decide(
                                        finding, Action.valueOf(command.verb().name())))
                                .orElse(false);
                    case ACCEPT -> controls.accept();
                    case UNKNOWN -> false;
                };
        books.receipts.put(command.id(), new Command.Receipt(command.id(), done ? null : "Refused.", stranger));
    }
}
