package io.reviewloop.worker.model;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.worker.WorkerAnswerParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one conversation. They are only appended to until the context is full, so a provider can cache them.
 */
final class Transcript {
    static final String DROPPED =
            "(This result was dropped to make room. Ask for a smaller part if you still need it.)";

    /** A prompt is the same for all tasks of one kind in a loop, up to the first of these headings. */
    private static final Pattern TASK_PART = Pattern.compile("\n(?=## (Earlier decisions|Findings))");

    private static final Map<String, Object> CACHE_MARK = Map.of("cache_control", "ephemeral");

    private final String prompt;
    private final List<ChatMessage> messages = new ArrayList<>();

    Transcript(String prompt) {
        this.prompt = prompt;
        messages.add(SystemMessage.from(TemplateRenderer.render("prompts/model-system.md", Map.of())));
        messages.add(UserMessage.from(prompt));
    }

    List<ChatMessage> messages() {
        return List.copyOf(messages);
    }

    /** Anthropic caches only up to a mark. One follows the part that tasks share, and one the last message. */
    List<ChatMessage> withCacheMarks() {
        List<ChatMessage> marked = new ArrayList<>(messages);
        Matcher taskPart = TASK_PART.matcher(prompt);
        if (taskPart.find()) {
            marked.set(1, UserMessage.from(prompt.substring(taskPart.end())));
            marked.add(1, withCacheMark(UserMessage.from(prompt.substring(0, taskPart.end()))));
        }
        marked.set(marked.size() - 1, withCacheMark(marked.get(marked.size() - 1)));
        return marked;
    }

    private static ChatMessage withCacheMark(ChatMessage message) {
        return message instanceof ToolExecutionResultMessage result
                ? result.toBuilder().attributes(CACHE_MARK).build()
                : ((UserMessage) message).toBuilder().attributes(CACHE_MARK).build();
    }

    void addToolCalls(AiMessage message) {
        // Some servers reject a conversation that holds arguments that are not JSON, even if their own model wrote
        // them.
        messages.add(message.toBuilder()
                .toolExecutionRequests(message.toolExecutionRequests().stream()
                        .map(call -> isJsonObject(call.arguments())
                                ? call
                                : call.toBuilder().arguments("{}").build())
                        .toList())
                .build());
    }

    private static boolean isJsonObject(@Nullable String text) {
        return text != null && WorkerAnswerParser.parseOrMissing(text).isObject();
    }

    void addToolResult(ToolExecutionRequest call, ToolRunner.Result result) {
        messages.add(ToolExecutionResultMessage.builder()
                .id(call.id())
                .toolName(call.name())
                .text(result.text())
                .isError(result.isError())
                .build());
    }

    /**
     * Adds a message of the model that could not be used, and what it should do instead. Providers reject empty text.
     */
    void addCorrection(String modelText, String correction) {
        messages.add(AiMessage.from(modelText.isBlank() ? "(No text.)" : modelText));
        messages.add(UserMessage.from(correction));
    }

    /** Drops the oldest tool results, until half of their text is gone. Returns false if there was none to drop. */
    boolean dropOldToolResults() {
        int total = messages.stream().mapToInt(Transcript::droppableLength).sum();
        int dropped = 0;
        for (int i = 0; i < messages.size() && dropped * 2L < total; i++) {
            if (messages.get(i) instanceof ToolExecutionResultMessage result && droppableLength(result) > 0) {
                dropped += droppableLength(result);
                messages.set(i, ToolExecutionResultMessage.from(result.id(), result.toolName(), DROPPED));
            }
        }
        return total > 0;
    }

    private static int droppableLength(ChatMessage message) {
        return message instanceof ToolExecutionResultMessage result
                ? Math.max(0, result.text().length() - DROPPED.length())
                : 0;
    }
}
