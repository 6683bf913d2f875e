package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.review.Reviewers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** Markers and trailers stay on GitHub after an upgrade, so every later release must read and write them alike. */
class MarkersTest {
    @ParameterizedTest
    @MethodSource("io.reviewloop.compatibility.ReleaseFixture#all")
    void everyMarkerIsReadAndWrittenBackUnchanged(ReleaseFixture release) {
        List<String> texts = JsonMapper.shared().readerForListOf(String.class).readValue(release.markers());
        assertThat(String.join("", texts))
                .contains(
                        "reviewloop:reply",
                        "reviewloop:answer",
                        "reviewloop:status",
                        "reviewloop:refusal",
                        "ReviewLoop-Change");

        assertThat(texts)
                .allSatisfy(text -> assertThat(readAndWrite(text))
                        .containsExactlyInAnyOrderElementsOf(
                                Pattern.compile("<!-- reviewloop:.*? -->|ReviewLoop-(Round|Change): .*")
                                        .matcher(text)
                                        .results()
                                        .map(MatchResult::group)
                                        .toList()));
    }

    private static List<String> readAndWrite(String text) {
        List<String> markers = new ArrayList<>();
        CommentMarkers.reply(text).map(CommentMarkers.Reply::inThread).ifPresent(markers::add);
        CommentMarkers.answers(text).forEach((key, reply) -> markers.add(reply.inStatus(key)));
        CommentMarkers.statusDigest(text).map(CommentMarkers::status).ifPresent(markers::add);
        CommentMarkers.statusDigest(text)
                .map(CommentMarkers::status)
                .ifPresent(status -> StatusTrailer.of(text)
                        .applyTo(status)
                        .lines()
                        .filter(line -> !line.equals(status))
                        .forEach(markers::add));
        CommentMarkers.refusedCommand(text).map(CommentMarkers::refusal).ifPresent(markers::add);
        CommitMessage.changesIn(text)
                .forEach((key, round) -> CommitMessage.of(List.of(Reviewers.DEFAULT), round, key, "Fix it", List.of())
                        .lines()
                        .filter(line -> line.startsWith("ReviewLoop-"))
                        .forEach(markers::add));
        return markers;
    }
}
