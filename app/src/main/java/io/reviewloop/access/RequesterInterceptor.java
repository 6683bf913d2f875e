package io.reviewloop.access;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Permission;
import io.reviewloop.platform.Problem;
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
 * Passes the {@link Requester} from the security filters to controller methods. A method without that parameter cannot
 * check permissions, so only operators may call it.
 */
@Configuration(proxyBeanMethods = false)
public class RequesterInterceptor implements WebMvcConfigurer, HandlerInterceptor, HandlerMethodArgumentResolver {
    /** Paths that are open to everyone, or whose controllers authenticate the caller themselves. */
    public static final List<String> PUBLIC_PATHS = List.of("/sign-in/**", "/webhooks/**", "/v3/api-docs");

    private static final String REQUESTER_ATTRIBUTE = Requester.class.getName();

    /** Carries a problem to the security filter chain's authentication entry point, which renders it. */
    public static final class ProblemAuthenticationException extends AuthenticationException {
        private ProblemAuthenticationException(Problem problem) {
            super(problem.getMessage(), problem);
        }
    }

    /** Allows a request if {@code authenticate} finds its requester. That function may throw a {@link Problem}. */
    public static AuthorizationManager<RequestAuthorizationContext> authorizeWith(
            Function<HttpServletRequest, Optional<Requester>> authenticate) {
        return (authentication, call) -> {
            try {
                Optional<Requester> requester = authenticate.apply(call.getRequest());
                requester.ifPresent(who -> call.getRequest().setAttribute(REQUESTER_ATTRIBUTE, who));
                return new AuthorizationDecision(requester.isPresent());
            } catch (Problem problem) {
                throw new ProblemAuthenticationException(problem);
            }
        };
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).excludePathPatterns(PUBLIC_PATHS);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route
                && route.getBeanType().getPackageName().startsWith("io.reviewloop")
                && Stream.of(route.getMethodParameters()).noneMatch(this::supportsParameter)) {
            requesterOf(request).requireOperator(Permission.WRITE);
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
        return requesterOf(requireNonNull(request.getNativeRequest(HttpServletRequest.class)));
    }

    private static Requester requesterOf(HttpServletRequest request) {
        return (Requester) requireNonNull(
                request.getAttribute(REQUESTER_ATTRIBUTE), "No security filter has authenticated this request");
    }
}
