package io.reviewloop.worker.model;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerFailure;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** One task's conversation: calls the model and runs its tools, until it answers or reaches a limit. */
final class ModelConversation {
    private static final int MAX_CALLS_PER_TURN = 20;
    private static final String LAST_TURN = "\n\nThat was your last tool call. End now with the JSON object.";

    /** {@code timeout} leaves out builds, and waits that the provider asks for. */
    record Limits(Duration timeout, int maxTurns, int maxTokens) {}

    private final ModelClient client;
    private final ModelSettings.Model model;
    private final Limits limits;
    private final ToolRunner tools;
    private final ModelSpend spend;
    private final Transcript transcript;
    private final long startedAt = System.nanoTime();
    private Duration waited = Duration.ZERO;
    private int turns;
    private long tokens;
    private boolean wasTruncated;
    private boolean wasCorrected;

    ModelConversation(
            ModelClient client,
            ModelSettings.Model model,
            Limits limits,
            ToolRunner tools,
            ModelSpend spend,
            String prompt) {
        this.client = client;
        this.model = model;
        this.limits = limits;
        this.tools = tools;
        this.spend = spend;
        this.transcript = new Transcript(prompt);
    }

    <T> T run(WorkerAnswerParser.Reader<T> reader) throws TaskFailedException {
        while (true) {
            ModelClient.Answered reply = nextReply();
            AiMessage message = reply.message();
            String text = message == null ? "" : Objects.requireNonNullElse(message.text(), "");
            if (reply.ending() != ResponseMetadata.Ending.COMPLETE) {
                recoverFrom(reply.ending(), text);
            } else if (message != null && message.hasToolExecutionRequests()) {
                runTools(message);
            } else {
                try {
                    return reader.read(WorkerAnswerParser.parseLastObject(text));
                } catch (TaskFailedException e) {
                    askAgain(e, text);
                }
            }
        }
    }

    /**
     * Neither the text nor the tool calls of an incomplete message are used, because either may be a draft or a part.
     */
    private void recoverFrom(ResponseMetadata.Ending ending, String text) throws TaskFailedException {
        if (ending == ResponseMetadata.Ending.REFUSED) {
            throw new TaskFailedException("The model refused the task, or a content filter stopped its answer.")
                    .withOutput(text);
        }
        if (ending == ResponseMetadata.Ending.CONTEXT_FULL) {
            makeRoom(new ProviderError(ProviderError.Cause.CONTEXT_OVERFLOW, null, ""));
            return;
        }
        if (wasTruncated) {
            throw new TaskFailedException(
                            "The model's message was cut off twice (reviewloop.worker.model.max-output-tokens).")
                    .withOutput(text);
        }
        wasTruncated = true;
        transcript.addCorrection(
                TextFormat.truncate(text, 2000),
                "Your message was too long and was cut off, so none of it took effect. Be brief, and make large edits in several calls.");
    }

    /** One more turn costs less than a retry of the whole task, which also discards the edits. */
    private void askAgain(TaskFailedException failure, String text) throws TaskFailedException {
        if (wasCorrected) {
            throw failure.withOutput(text);
        }
        wasCorrected = true;
        transcript.addCorrection(
                text,
                "Your answer cannot be used. %s End with the JSON object, exactly as described."
                        .formatted(failure.reason()));
    }

    private void runTools(AiMessage message) throws TaskFailedException {
        // Without another turn, nobody would read the results.
        requireAnotherTurn();
        transcript.addToolCalls(message);
        List<ToolExecutionRequest> calls = message.toolExecutionRequests();
        for (int i = 0; i < calls.size(); i++) {
            requireTimeLeft();
            ToolExecutionRequest call = calls.get(i);
            ToolRunner.Result result = i < MAX_CALLS_PER_TURN
                    ? tools.run(call.name(), call.arguments())
                    : new ToolRunner.Result(
                            "Not run: one message may make %d calls.".formatted(MAX_CALLS_PER_TURN), true);
            boolean isLast = turns == limits.maxTurns() - 1 && i == calls.size() - 1;
            transcript.addToolResult(
                    call, isLast ? new ToolRunner.Result(result.text() + LAST_TURN, result.isError()) : result);
        }
    }

    private ModelClient.Answered nextReply() throws TaskFailedException {
        int failures = 0;
        while (true) {
            requireAnotherTurn();
            spend.requireAllowed();
            Duration timeLeft = requireTimeLeft();
            ModelClient.Reply reply = client.send(model, transcript, tools.tools(), timeLeft);
            if (reply instanceof ModelClient.Answered answered) {
                turns++;
                tokens += answered.usage().totalTokens();
                spend.record(answered.usage());
                return answered;
            }
            if (!(reply instanceof ModelClient.Failed failed)) {
                throw timedOut(timeLeft);
            }
            if (failed.error().cause() == ProviderError.Cause.CONTEXT_OVERFLOW) {
                makeRoom(failed.error());
            } else {
                waitToRetry(failed.error(), ++failures);
            }
        }
    }

    private void makeRoom(ProviderError overflow) throws TaskFailedException {
        if (!transcript.dropOldToolResults()) {
            throw new TaskFailedException(overflow.toFailure(turns > 0));
        }
    }

    private void waitToRetry(ProviderError error, int failures) throws TaskFailedException {
        Duration wait = ProviderRetryRules.waitAfter(error, failures, waited)
                .orElseThrow(() -> new TaskFailedException(error.toFailure(turns > 0)));
        waited = waited.plus(wait);
        try {
            // Rounds up, so that the wait is over when the next request is made.
            Thread.sleep(wait.toMillis() + 1);
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for the model's provider");
        }
    }

    private void requireAnotherTurn() throws TaskFailedException {
        if (turns >= limits.maxTurns()) {
            throw new TaskFailedException("The model had no answer after %s (reviewloop.worker.model.max-turns)."
                    .formatted(TextFormat.count(turns, "turn")));
        }
        if (tokens >= limits.maxTokens()) {
            throw new TaskFailedException("The model had no answer after %s (reviewloop.worker.model.max-tokens)."
                    .formatted(TextFormat.count(tokens, "token")));
        }
    }

    private Duration requireTimeLeft() throws TaskFailedException {
        if (Thread.interrupted()) {
            throw new CancellationException("Interrupted while the model was working");
        }
        Duration left = limits.timeout().plus(waited).plus(tools.buildTime()).minusNanos(System.nanoTime() - startedAt);
        if (left.isNegative()) {
            throw timedOut(Duration.ZERO);
        }
        return left;
    }

    private TaskFailedException timedOut(Duration silence) {
        return new TaskFailedException(WorkerFailure.timedOut("The task", limits.timeout(), silence));
    }
}
