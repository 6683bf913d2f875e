package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.network.NamespaceSetup;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a build's command or a worker's task ended, and what the service did to it. Its sentences may be posted.
 *
 * @param refusals names the connections that the network filter refused
 * @param exceededLimit names the limit for which it was ended
 * @param advice names the settings that may help, after a failure that the service cannot explain
 */
public record RunReport(
        Program.Result result,
        @Nullable String refusals,
        @Nullable String exceededLimit,
        @Nullable String advice) {
    RunReport(Program.Result result, @Nullable String exceededLimit) {
        this(result, null, exceededLimit, null);
    }

    RunReport withRefusals(Optional<String> sentence) {
        return new RunReport(result, sentence.orElse(null), exceededLimit, advice);
    }

    RunReport withAdviceIfUnexplained(String sentences) {
        boolean unexplained = !result.succeeded() && !result.timedOut() && notes().isEmpty();
        return unexplained ? new RunReport(result, refusals, exceededLimit, sentences) : this;
    }

    /** Adds the advice that the output of a failed command calls for, unless it has advice or went past a limit. */
    RunReport withAdviceFrom(Function<String, Optional<String>> adviceForOutput) {
        if (result.succeeded() || exceededLimit != null || advice != null) {
            return this;
        }
        return new RunReport(
                result,
                refusals,
                null,
                adviceForOutput.apply(result.out().text()).orElse(null));
    }

    public List<String> notes() {
        return Stream.of(advice, refusals, exceededLimit)
                .flatMap(Stream::ofNullable)
                .toList();
    }

    /** The result, with the notes as the last lines of its output, where every excerpt of a log keeps them. */
    Program.Result withNotesInOutput() {
        result.out().remove(NamespaceSetup.JVM_NOTICE);
        for (String note : notes()) {
            byte[] line = ("\n" + note).getBytes(UTF_8);
            result.out().write(line, 0, line.length);
        }
        return result;
    }
}
