package io.reviewloop.workspace.suggestion;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "No block.",
                "```java\nx\n```",
                "```suggestion\na\n```\nor\n```suggestion\nb\n```",
                "```suggestion\n\n```",
                "```suggestion\ncut off",
                "```suggestion\nRun:\n```sh\nmake\n```\n```",
                "```suggestion\nRun:\n```\nmake\n```\nDone.\n```",
                "```suggestion\n```sh\na\n```\nor\n```sh\nb\n```\n```",
                "- In a list:\n  ```suggestion\n  x\n  ```",
                "> ```suggestion\n> quoted\n> ```",
                "````md\n```suggestion\nan example\n```\n````"
            })
    void anAmbiguousBlockIsNotASuggestion(String comment) {
        assertThat(Suggestion.blockIn(comment)).isEmpty();
    }

    @Test
    void anExampleAfterTheBlockDoesNotMakeItAmbiguous() {
        assertThat(Suggestion.blockIn("```suggestion\na\n```\nCall it so:\n```java\nb\n```"))
                .contains(List.of("a"));
    }

    @Test
    void aFileInAnotherEncodingIsNotEdited() {
        assertThat(TextFile.of("café\n".getBytes(ISO_8859_1))).isEmpty();
    }
}
