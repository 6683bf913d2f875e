package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.loop.service.ForegroundRun;
import io.reviewloop.platform.Problem;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Follows the loop of a run to its end: prints its progress, keeps its lease, and asks for approvals.
 *
 * @param prompts where proposals are shown for approval
 * @param follows whether a converged loop goes on
 */
record RunFollower(
        ForegroundRun run,
        ServiceApiClient client,
        ProcessContext process,
        TerminalPrinter prompts,
        ProgressPrinter progress,
        boolean follows,
        BooleanSupplier isTimedOut) {

    /** About fifteen seconds. */
    private static final int MAX_POLLS_AFTER_END = 30;

    RunResult follow() {
        while (true) {
            JsonNode loop = client.get(path());
            Optional<String> loss = run.keepAlive();
            if (loss.isPresent()) {
                return result(LoopExitStatus.TAKEN, loss.get(), loop);
            }
            progress.printIfChanged(ProgressPrinter.describe(loop, run.reason()));
            if (exitStatus(loop).isPresent()) {
                awaitLastWrites();
                loop = client.get(path());
                if (exitStatus(loop).isPresent()) {
                    return result(exitStatus(loop).getAsInt(), run.reason(), loop);
                }
            } else if (isTimedOut.getAsBoolean()) {
                return result(
                        LoopExitStatus.TIMED_OUT, "The run gave up at its timeout. Run it again to continue.", loop);
            } else if (!LoopPrinter.awaitsApproval(loop)) {
                WaitCommand.sleep();
            } else if (process.interactive()) {
                askForApproval(loop);
            } else {
                return result(LoopExitStatus.NEEDS_APPROVAL, run.reason() + " Nothing of it was written.", loop);
            }
        }
    }

    /** A paused loop ends the run, because nothing could resume it. */
    private OptionalInt exitStatus(JsonNode loop) {
        return switch (text(loop, "state")) {
            case "PAUSED" -> OptionalInt.of(LoopExitStatus.OTHER_ENDING);
            case "CONVERGED" ->
                follows && !text(loop, "mode").equals("DRY_RUN") ? OptionalInt.empty() : LoopExitStatus.of(loop);
            default -> LoopExitStatus.of(loop);
        };
    }

    private void awaitLastWrites() {
        for (int polls = 0;
                polls < MAX_POLLS_AFTER_END
                        && run.isFinishing()
                        && run.keepAlive().isEmpty();
                polls++) {
            WaitCommand.sleep();
        }
    }

    private void askForApproval(JsonNode loop) {
        try {
            JsonNode proposal = client.get(path() + "/proposal");
            ApproveCommand.ask(prompts, loop, proposal);
            // The id of the proposal that was shown, so that a newer one is not approved unseen.
            ObjectNode shown = JsonTrees.object().put("proposalId", text(proposal, "id"));
            awaitAnswer().ifPresent(approved -> client.post(path() + (approved ? "/approve" : "/reject"), shown));
        } catch (Problem problem) {
            // The service refuses an answer to a proposal that a push has made expire.
            if (problem.kind() != Problem.Kind.INVALID || Thread.currentThread().isInterrupted()) {
                throw problem;
            }
            prompts.block("", String.valueOf(problem.getMessage()));
            awaitLastWrites();
        }
    }

    /** Reads on another thread, because a read from the terminal would block the lease's renewal and Ctrl-C. */
    private Optional<Boolean> awaitAnswer() {
        var answer = new CompletableFuture<Boolean>();
        var reader = new Thread(() -> answer.complete(process.readYesOrNo().orElse(false)), "approval");
        reader.setDaemon(true);
        reader.start();
        while (!answer.isDone()) {
            if (run.keepAlive().isPresent() || isTimedOut.getAsBoolean()) {
                prompts.line("");
                return Optional.empty();
            }
            WaitCommand.sleep();
        }
        return Optional.of(answer.join());
    }

    private RunResult result(int status, String reason, JsonNode loop) {
        boolean showsProposal = loop.hasNonNull("proposalId")
                && (status == LoopExitStatus.NEEDS_APPROVAL
                        || text(loop, "mode").equals("DRY_RUN"));
        return new RunResult(
                status,
                reason,
                loop,
                LoopCommand.findingsNeedingPerson(client, loop),
                showsProposal ? client.get(path() + "/proposal") : MissingNode.getInstance());
    }

    private String path() {
        return "/loops/" + run.loopId();
    }
}
