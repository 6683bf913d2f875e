package io.reviewloop.notification;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Notification;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class NotificationRendererTest {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final String PAGE = "https://reviewloop.invalid/loops/2";

    private static NotificationMessage message(Notification.Type type, String text, int needsYou) {
        Map<String, Object> loop = Map.of(
                "pullRequest", "https://github.invalid/acme/shop/pull/12",
                "repository", "acme/shop",
                "title", text,
                "author", "dev",
                "reason", text,
                "needsYou", needsYou,
                "page", PAGE);
        return new NotificationRenderer(() -> "")
                .renderMessage(JSON.writeValueAsString(Map.of("id", "1", "type", type.wireName(), "loop", loop)));
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeSaysWhatHappenedWhatIsWantedAndWhereToClick(Notification.Type type) {
        NotificationMessage message = message(type, "One\r\n\r\n\u202Etwo", 0);

        assertThat(message.headline()).startsWith("acme/shop#12 ");
        assertThat(message.paragraphs())
                .hasSize(3)
                .startsWith("“One two” by dev")
                .noneMatch(String::isBlank);
        assertThat(message.links().get(0).url()).isEqualTo(PAGE);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONVERGED", "SHIPPED", "HANDED_OFF", "ESCALATED"})
    void openFindingsLeadTheHeadline(Notification.Type type) {
        assertThat(message(type, "Title", 2).headline()).startsWith("2 need you: ");
        assertThat(message(type, "Title", 2).paragraphs()).noneMatch(text -> text.contains("ready"));
    }

    @Test
    void aHeldCallOutsideAnyLoopIsNamed() {
        var call = new HeldCallNotification.Call("g-1", "merge", "People merge.", "bash", "cli:ann", null, true);
        NotificationMessage message = new NotificationRenderer(() -> PAGE)
                .renderMessage(
                        JSON.writeValueAsString(new HeldCallNotification(new UUID(0, 1), "guard.held", null, call)));

        assertThat(message.headline()).isEqualTo("A tool call waits for you");
        assertThat(message.paragraphs())
                .hasSize(2)
                .startsWith("The guard holds a call of cli:ann to the tool bash, by the rule merge. People merge.");
        assertThat(message.paragraphs().get(1)).contains("g-1", "no message for an hour");
    }

    @Test
    void teamsGetsTheEnvelopeThatMicrosoftDocuments() {
        JsonNode teams = JSON.valueToTree(TeamsPayload.of(message(Notification.Type.BLOCKED, "Title", 0)));

        assertThat(teams.path("type").asString()).isEqualTo("message");
        assertThat(teams.at("/attachments/0").propertyNames())
                .containsExactlyInAnyOrder("contentType", "contentUrl", "content");
        assertThat(teams.at("/attachments/0/contentUrl").isNull()).isTrue();
    }

    @Test
    void markupIsShownAsPlainText() {
        NotificationMessage message = message(Notification.Type.BLOCKED, "<!channel> & *[a](b)* {{{DATE(x)}}", 0);
        JsonNode slack = JSON.valueToTree(SlackPayload.of(message));
        JsonNode teams = JSON.valueToTree(TeamsPayload.of(message));

        assertThat(slack.toString()).doesNotContain("<!channel>");
        assertThat(slack.at("/blocks/2/text/type").asString()).isEqualTo("plain_text");
        assertThat(slack.at("/blocks/2/text/text").asString()).startsWith("&lt;!channel&gt; &amp; *[a](b)*");
        JsonNode run = teams.at("/attachments/0/content/body/2/inlines/0");
        assertThat(run.path("type").asString()).isEqualTo("TextRun");
        assertThat(run.path("text").asString())
                .startsWith("<!channel> & *[a](b)*")
                .doesNotContain("{{");
    }

    @ParameterizedTest
    @ValueSource(strings = {"&", "😀", "語", "{", "\""})
    void longTextIsCutAndTheRequestAndLinkSurvive(String character) {
        NotificationMessage message = message(Notification.Type.HANDED_OFF, character.repeat(50_000), 1);
        JsonNode slack = JSON.valueToTree(SlackPayload.of(message));

        assertThat(slack.path("text").asString())
                .hasSizeLessThan(4000)
                .contains("resume it", PAGE)
                .doesNotContainPattern("&(?!amp;)");
        assertThat(JSON.writeValueAsBytes(TeamsPayload.of(message))).hasSizeLessThan(28_000);
    }
}
