package io.reviewloop.access;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Carries the {@link Requester} from a door's security to its routes. A route that takes none cannot have checked
 * anything, and so is closed to all but operators.
 */
@Configuration(proxyBeanMethods = false)
public class Checkpoint implements WebMvcConfigurer, HandlerInterceptor, HandlerMethodArgumentResolver {
    /** These find out for themselves who is calling. */
    public static final List<String> OPEN = List.of("/sign-in/**", "/webhooks/**");

    private static final String REQUESTER = Requester.class.getName();

    /** Takes a problem to the door's entry point, which renders it. */
    public static final class Refused extends AuthenticationException {
        private final Problem problem;

        private Refused(Problem problem) {
            super(problem.getMessage(), problem);
            this.problem = problem;
        }

        public Problem problem() {
            return problem;
        }
    }

    /** Lets in whom {@code recognise} finds. It may throw a {@link Problem}. */
    public static AuthorizationManager<RequestAuthorizationContext> admitting(
            Function<HttpServletRequest, Optional<Requester>> recognise) {
        return (authentication, call) -> {
            try {
                Optional<Requester> requester = recognise.apply(call.getRequest());
                requester.ifPresent(who -> call.getRequest().setAttribute(REQUESTER, who));
                return new AuthorizationDecision(requester.isPresent());
            } catch (Problem problem) {
                throw new Refused(problem);
            }
        };
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).excludePathPatterns(OPEN);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route
                && route.getBeanType().getPackageName().startsWith("io.reviewloop")
                && Stream.of(route.getMethodParameters()).noneMatch(this::supportsParameter)) {
            admitted(request).requireOperator(Permission.WRITE);
        }
        return true;
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.getParameterType() == Requester.class;
    }

    @Override
    public Requester resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer model,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        return admitted(requireNonNull(request.getNativeRequest(HttpServletRequest.class)));
    }

    private static Requester admitted(HttpServletRequest request) {
        return (Requester) requireNonNull(request.getAttribute(REQUESTER), "No door has admitted this request");
    }
}
