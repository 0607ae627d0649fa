ninefold: 1

# The RealWorld blogging application (https://github.com/gothinkster/realworld), written from its public
# specification. Every rule and permission is here. api.ts only translates, and the screens only draw.

purpose:
  name: Conduit
  summary: People publish articles, comment on them, and follow the authors whom they like.
  audience: Readers and writers
  color: green

screens:
  /:
    title: Home
    description: A place to share your knowledge.
    for: [public]
    plain: true
    component: screens/home.tsx
  /article/:article:
    title: "{{ params.article.title }}"
    description: "{{ params.article.description }}"
    for: [public]
    params: { article: Article.slug }
    plain: true
    component: screens/article.tsx
  /profile/:author:
    title: "{{ params.author.username }}"
    description: "{{ params.author.bio }}"
    for: [public]
    params: { author: User.username }
    plain: true
    component: screens/profile.tsx
  /editor:
    title: New article
    for: [author]
    plain: true
    component: screens/editor.tsx
  /editor/:article:
    title: Edit the article
    for: [author]
    params: { article: Article.slug }
    menu: false
    plain: true
    component: screens/editor.tsx
  /settings:
    title: Settings
    for: [author]
    plain: true
    component: screens/settings.tsx
  /conduit/api/*:
    endpoint: { module: api.ts }

entities:
  User:
    title: "{{ record.username }}"
    fields:
      username:
        type: text
        required: true
        unique: true
        ignoreCase: true
        max: 40
        pattern: "[^/.][^/]*" # It stands in an address.
        default: =slug(record.name)
      bio: { type: longtext, max: 1000 }
      picture: { type: file, accept: [image/*], maxMb: 2 }
      image: { type: url, label: Picture elsewhere, help: For programs that use RealWorld's API. }
      followers: { type: related, from: Follow.author }

  Follow:
    title: "{{ record.follower }} follows {{ record.author }}"
    unique: [[follower, author]]
    fields:
      follower: { type: ref, to: User, required: true, readonly: true, default: =user }
      author: { type: ref, to: User, required: true }

  Article:
    title: "{{ record.title }}"
    fields:
      title: { type: text, required: true, max: 200 }
      slug:
        { type: text, required: true, unique: true, readonly: true, default: =slug(record.title) }
      description: { type: text, required: true, label: "What is it about?", max: 500 }
      body: { type: longtext, required: true, label: Text, help: In Markdown. }
      tags: { type: refs, to: Tag, create: true }
      author: { type: ref, to: User, required: true, readonly: true, default: =user }
      favorites: { type: related, from: Favorite.article }
      favoritesCount: { type: integer, compute: record.favorites.size() }

  Tag:
    fields:
      name: { type: text, required: true, unique: true, ignoreCase: true, max: 40 }
      articles: { type: related, from: Article.tags }
      uses: { type: integer, compute: record.articles.size() }

  Favorite:
    title: "{{ record.reader }} likes {{ record.article }}"
    unique: [[reader, article]]
    fields:
      reader: { type: ref, to: User, required: true, readonly: true, default: =user }
      article: { type: ref, to: Article, required: true, onDelete: cascade }

  Comment:
    number: "{0}" # RealWorld's API numbers its comments.
    title: "{{ record.author }} on {{ record.article }}"
    fields:
      article: { type: ref, to: Article, required: true, onDelete: cascade }
      author: { type: ref, to: User, required: true, readonly: true, default: =user }
      body: { type: longtext, required: true, label: Your comment, max: 5000 }

lifecycles:
  Article:
    on:
      update:
        # The address follows the title. If another article has that one, the end of the id sets it apart.
        - update: =record
          when: slug(record.title) != slug(before.title) && slug(record.title) != ''
          values:
            slug: >-
              =slug(record.title) + (Article.exists(a, a != record && a.slug == slug(record.title))
              ? '-' + substring(record.id, 28, 36) : '')

rules:
  Follow:
    notOneself:
      check: record.author != record.follower
      error: FOLLOWS_ONESELF
      field: author
  Article:
    changedByOthers:
      never: before != null && user != null && record.author != user && !same(record.body, before.body)
  Comment:
    forged:
      never: before == null && user != null && record.author != user

roles:
  public:
    grants:
      - { entity: User, can: [read], fields: [username, bio, picture, image] }
      - { entity: Article, can: [read] }
      - { entity: Tag, can: [read] }
      - { entity: Favorite, can: [read] }
      - { entity: Comment, can: [read] }
  author:
    external: true
    signUp: { fields: [username] }
    grants:
      - entity: User
        can: [update]
        where: record == user
        fields: [username, bio, picture, image]
      # Whom somebody follows is their own business. This also gives them their feed.
      - { entity: User, can: [read], fields: [followers], history: false }
      - { entity: Follow, can: [read, create, delete], where: record.follower == user }
      - { entity: Article, can: [create, update, delete], where: record.author == user }
      - { entity: Tag, can: [create] }
      - { entity: Favorite, can: [create, delete], where: record.reader == user }
      - { entity: Comment, can: [create, delete], where: record.author == user }

errors:
  FOLLOWS_ONESELF: { message: You cannot follow yourself. }

constants:
  # A program that uses RealWorld's API may sign many people up from one address.
  VISITOR_WRITES_PER_MINUTE: 60
