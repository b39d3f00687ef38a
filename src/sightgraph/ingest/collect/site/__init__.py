"""Attractions and reviews from a web site, crawled with Scrapy in a process of its own."""
