package io.reviewloop.workspace.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.network.NetworkNamespaceSetup;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a build's command or a worker's task ended, and how the service restricted it. The messages may be posted on the
 * pull request.
 *
 * @param deniedConnections lists the connections that the network filter denied
 * @param exceededLimit names the limit for which the process was killed
 * @param advice names the settings that may help, after a failure that the service cannot explain
 */
public record ProcessReport(
        ChildProcess.Result result,
        @Nullable String deniedConnections,
        @Nullable String exceededLimit,
        @Nullable String advice) {
    ProcessReport(ChildProcess.Result result, @Nullable String exceededLimit) {
        this(result, null, exceededLimit, null);
    }

    ProcessReport withDeniedConnections(Optional<String> sentence) {
        return new ProcessReport(result, sentence.orElse(null), exceededLimit, advice);
    }

    ProcessReport withAdviceIfUnexplained(String sentences) {
        boolean unexplained = !result.succeeded() && !result.timedOut() && notes().isEmpty();
        return unexplained ? new ProcessReport(result, deniedConnections, exceededLimit, sentences) : this;
    }

    /** Adds the advice that the output of a failed command calls for, unless it has advice or went past a limit. */
    ProcessReport withAdviceFrom(Function<String, Optional<String>> adviceForOutput) {
        if (result.succeeded() || exceededLimit != null || advice != null) {
            return this;
        }
        String found = adviceForOutput.apply(result.out().text()).orElse(null);
        return new ProcessReport(result, deniedConnections, null, found);
    }

    public List<String> notes() {
        return Stream.of(advice, deniedConnections, exceededLimit)
                .flatMap(Stream::ofNullable)
                .toList();
    }

    /** Appends the notes to the output, because every log excerpt keeps the last lines. */
    ChildProcess.Result withNotesInOutput() {
        result.out().remove(NetworkNamespaceSetup.JVM_NOTICE);
        for (String note : notes()) {
            byte[] line = ("\n" + note).getBytes(UTF_8);
            result.out().write(line, 0, line.length);
        }
        return result;
    }
}
