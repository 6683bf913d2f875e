package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.network.NamespaceSetup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a build's command or a worker's task ended, and what the service did to it. Both sentences may be posted.
 *
 * @param refusals names the connections that the network filter refused
 * @param exceededLimit names the limit for which it was ended
 */
public record RunReport(
        Program.Result result,
        @Nullable String refusals,
        @Nullable String exceededLimit) {
    RunReport withRefusals(Optional<String> sentence) {
        return new RunReport(result, sentence.orElse(null), exceededLimit);
    }

    public List<String> notes() {
        return Stream.of(refusals, exceededLimit).flatMap(Stream::ofNullable).toList();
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
