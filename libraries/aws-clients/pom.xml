<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>steady.ecs</groupId>
    <artifactId>steady-ecs</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>steady-ecs-aws-clients</artifactId>
  <description>The AWS SDK's clients for services other than ECS, with only the operations in operations.properties.</description>

  <properties>
    <!-- Its own code only runs in the build. Every test of a client tests the result. -->
    <jacoco.skip>true</jacoco.skip>
  </properties>

  <dependencies>
    <!-- ECS's client stays whole, and brings the SDK's core and its JSON protocol. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>ecs</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>aws-query-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>smithy-rpcv2-protocol</artifactId>
    </dependency>

    <!-- What ClientTrimmer needs, and its input. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.8</version>
      <scope>provided</scope>
    </dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>cloudformation</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>cloudwatch</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>cloudwatchlogs</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>ec2</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>ecr</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>elasticloadbalancingv2</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>iam</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>kms</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>software.amazon.awssdk</groupId><artifactId>secretsmanager</artifactId><scope>provided</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>keep-called-operations</id>
            <phase>compile</phase>
            <goals><goal>java</goal></goals>
            <configuration>
              <mainClass>steady.ecs.clients.ClientTrimmer</mainClass>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>${basedir}/src/main/operations.properties</argument>
                <argument>${project.build.outputDirectory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration><includes><include>software/**</include></includes></configuration>
      </plugin>
    </plugins>
  </build>
</project>
