package io.reviewloop.api;

import io.reviewloop.facade.TaskService;
import io.reviewloop.model.Problem;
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

/** Refuses a request body above 64 KiB, or a task's answer above 2 MiB, whether or not it states its length. */
@ControllerAdvice
class BodyLimit extends RequestBodyAdviceAdapter {
    private static final int LARGEST = 64 * 1024;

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
        boolean holdsPatch = target == TaskController.TaskAnswer.class;
        int largest = holdsPatch ? TaskService.LARGEST_ANSWER : LARGEST;
        byte[] body = message.getBody().readNBytes(largest + 1);
        if (body.length > largest) {
            throw new Problem(
                    Problem.Kind.TOO_LARGE,
                    holdsPatch
                            ? "The answer is larger than 2 MiB. Leave generated files out of the patch; your claim stands."
                            : "The request is larger than 64 KiB. Send only the pull request and its options.");
        }
        return new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(body);
            }

            @Override
            public HttpHeaders getHeaders() {
                return message.getHeaders();
            }
        };
    }
}
