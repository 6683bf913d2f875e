<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reviewloop</groupId>
    <artifactId>dependencies</artifactId>
    <version>${revision}</version>
    <relativePath>../dependencies/pom.xml</relativePath>
  </parent>

  <!--
    Error Prone makes compiling six times slower, and uses one core. So the other modules compile without it, and this
    one compiles their sources again while their tests run. .mvn/maven.config builds two modules at once.
  -->
  <artifactId>lint</artifactId>
  <packaging>pom</packaging>
  <name>ReviewLoop lint</name>
  <description>Checks all sources with Error Prone and NullAway.</description>

  <properties>
    <!-- 2.43 and later need Java 21 to run. -->
    <error-prone.version>2.42.0</error-prone.version>
    <error-prone>-Xplugin:ErrorProne -XepOpt:NullAway:OnlyNullMarked=true ${slow-checks} ${unused-checks}</error-prone>
    <!-- These are among the slowest checks, and concern style or mistakes that are unlikely here. -->
    <slow-checks>
      -Xep:AlmostJavadoc:OFF -Xep:ArgumentSelectionDefectChecker:OFF -Xep:BanJNDI:OFF -Xep:BooleanLiteral:OFF
      -Xep:InlineFormatString:OFF -Xep:MultipleUnaryOperatorsInMethodCall:OFF -Xep:NonApiType:OFF -Xep:NotJavadoc:OFF
      -Xep:ParameterName:OFF -Xep:SameNameButDifferent:OFF -Xep:StringConcatToTextBlock:OFF -Xep:ThreadJoinLoop:OFF
      -Xep:UnsafeFinalization:OFF -Xep:UnsafeWildcard:OFF
    </slow-checks>
    <!-- These inspect every call or declaration, for libraries and annotations that the project does not use. -->
    <unused-checks>
      -Xep:ASTHelpersSuggestions:OFF -Xep:AndroidInjectionBeforeSuper:OFF -Xep:AutoValueConstructorOrderChecker:OFF
      -Xep:AutoValueSubclassLeaked:OFF -Xep:ChainedAssertionLosesContext:OFF -Xep:CheckNotNullMultipleTimes:OFF
      -Xep:CompileTimeConstant:OFF -Xep:DirectInvocationOnMock:OFF -Xep:DoNotMock:OFF -Xep:DoNotMockAutoValue:OFF
      -Xep:ExpensiveLenientFormatString:OFF -Xep:FloatingPointAssertionWithinEpsilon:OFF
      -Xep:FloggerArgumentToString:OFF -Xep:FloggerFormatString:OFF -Xep:FloggerLogString:OFF
      -Xep:FloggerPerWithoutRateLimit:OFF -Xep:FloggerSplitLogStatement:OFF -Xep:FloggerStringConcatenation:OFF
      -Xep:ForOverride:OFF -Xep:FormatStringAnnotation:OFF -Xep:FutureTransformAsync:OFF
      -Xep:FuturesGetCheckedIllegalExceptionType:OFF -Xep:GuardedBy:OFF -Xep:GuiceNestedCombine:OFF
      -Xep:ICCProfileGetInstance:OFF -Xep:IgnoredPureGetter:OFF -Xep:Immutable:OFF -Xep:IncompatibleArgumentType:OFF
      -Xep:InjectScopeAnnotationOnInterfaceOrAbstractClass:OFF -Xep:InlineMeInliner:OFF -Xep:InlineMeSuggester:OFF
      -Xep:InlineMeValidator:OFF -Xep:IsLoggableTagLength:OFF -Xep:JUnit3FloatingPointComparisonWithoutDelta:OFF
      -Xep:JUnit3TestNotRun:OFF -Xep:JUnit4ClassUsedInJUnit3:OFF -Xep:JUnit4SetUpNotRun:OFF
      -Xep:JUnit4TearDownNotRun:OFF -Xep:JUnit4TestNotRun:OFF -Xep:JUnit4TestsNotRunWithinEnclosed:OFF
      -Xep:JUnitParameterMethodNotFound:OFF -Xep:JodaConstructors:OFF -Xep:JodaDateTimeConstants:OFF
      -Xep:JodaDurationWithMillis:OFF -Xep:JodaNewPeriod:OFF -Xep:JodaPlusMinusLong:OFF
      -Xep:JodaTimeConverterManager:OFF -Xep:JodaToSelf:OFF -Xep:JodaWithDurationAddedLong:OFF
      -Xep:LenientFormatStringValidation:OFF -Xep:LiteByteStringUtf8:OFF -Xep:LiteEnumValueOf:OFF
      -Xep:LiteProtoToString:OFF -Xep:MemoizeConstantVisitorStateLookups:OFF -Xep:MisformattedTestData:OFF
      -Xep:MislabeledAndroidString:OFF -Xep:MisplacedScopeAnnotations:OFF -Xep:MissingRefasterAnnotation:OFF
      -Xep:MissingTestCall:OFF -Xep:MixedDescriptors:OFF -Xep:MockIllegalThrows:OFF -Xep:MockNotUsedInProduction:OFF
      -Xep:MockitoUsage:OFF -Xep:MultimapKeys:OFF -Xep:OverridesGuiceInjectableMethod:OFF
      -Xep:OverridesJavaxInjectableMethod:OFF -Xep:PreconditionsCheckNotNullRepeated:OFF
      -Xep:PreconditionsInvalidPlaceholder:OFF -Xep:PreferInstanceofOverGetKind:OFF
      -Xep:PrivateSecurityContractProtoAccess:OFF -Xep:ProtoBuilderReturnValueIgnored:OFF
      -Xep:ProtoDurationGetSecondsGetNano:OFF -Xep:ProtoTimestampGetSecondsGetNano:OFF
      -Xep:ProtoTruthMixedDescriptors:OFF -Xep:ProtocolBufferOrdinal:OFF -Xep:RectIntersectReturnValueIgnored:OFF
      -Xep:RedundantSetterCall:OFF -Xep:RestrictedApi:OFF -Xep:RobolectricShadowDirectlyOn:OFF -Xep:RuleNotRun:OFF
      -Xep:RxReturnValueIgnored:OFF -Xep:SetUnrecognized:OFF -Xep:ShouldHaveEvenArgs:OFF
      -Xep:ThrowIfUncheckedKnownChecked:OFF -Xep:ThrowIfUncheckedKnownUnchecked:OFF -Xep:TreeToString:OFF
      -Xep:TruthAssertExpected:OFF -Xep:TruthGetOrDefault:OFF -Xep:TruthIncompatibleType:OFF -Xep:TypeEquals:OFF
      -Xep:UnnecessaryAssignment:OFF -Xep:UnnecessaryCheckNotNull:OFF -Xep:UnnecessaryCopy:OFF
      -Xep:UnnecessaryMethodInvocationMatcher:OFF -Xep:UnnecessaryQualifier:OFF -Xep:WakelockReleasedDangerously:OFF
    </unused-checks>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <showWarnings>true</showWarnings>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>${error-prone.version}</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>main</id>
            <phase>verify</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../src/main/java</root>
                <root>${project.basedir}/../../sandbox/src/main/java</root>
              </compileSourceRoots>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${error-prone} -Xep:NullAway:ERROR</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <phase>verify</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../src/test/java</root>
                <root>${project.basedir}/../../sandbox/src/test/java</root>
              </compileSourceRoots>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${error-prone} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Error Prone would take one of the cores that a benchmark measures. -->
    <profile>
      <id>benchmark</id>
      <properties>
        <maven.main.skip>true</maven.main.skip>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>
  </profiles>
</project>
