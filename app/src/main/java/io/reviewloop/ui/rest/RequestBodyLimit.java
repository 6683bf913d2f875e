package io.reviewloop.ui.rest;

import io.reviewloop.loop.service.ExternalTaskService;
import io.reviewloop.platform.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Rejects a request body above 64 KiB, or a task's answer above 2 MiB, with or without a Content-Length header. */
@ControllerAdvice
class RequestBodyLimit extends RequestBodyAdviceAdapter {
    private static final int MAX_BYTES = 64 * 1024;

    @Override
    public boolean supports(
            MethodParameter parameter, Type target, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type target,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        boolean isTaskAnswer = target == ExternalTaskController.TaskAnswer.class;
        int maxBytes = isTaskAnswer ? ExternalTaskService.MAX_ANSWER_BYTES : MAX_BYTES;
        byte[] body = message.getBody().readNBytes(maxBytes + 1);
        if (body.length > maxBytes) {
            throw new Problem(
                    Problem.Kind.TOO_LARGE,
                    isTaskAnswer
                            ? "The answer is larger than 2 MiB. Leave generated files out of the patch; your claim stands."
                            : "The request is larger than 64 KiB. Send only the pull request and its options.");
        }
        record Buffered(InputStream getBody, HttpHeaders getHeaders) implements HttpInputMessage {}
        return new Buffered(new ByteArrayInputStream(body), message.getHeaders());
    }
}
